"""Playing a macro in the window, straight through or a card at a time."""

from collections.abc import Callable
from pathlib import Path

from devices.errors import Stopped
from devices.screen.model import Platform
from devices.screen.text import quoted
from devices.session.options import Decision, Proposal
from devices.session.session import Session
from recordings.loading import load_macro
from recordings.macro import Macro
from recordings.player import PlayedStep
from recordings.preflight import preflight
from studio.keys import find_secret, store_secret
from studio.runs.replay import replay
from studio.runs.run import Run
from studio.window.desk import Desk
from studio.window.errands import answer_of, in_background
from studio.window.library import Library
from studio.window.work import Turn
from widgets.dialogs.secrets import SecretsDialog

Explain = Callable[[], str]


class Replays:
    def __init__(self, desk: Desk, library: Library) -> None:
        self._desk, self._library, self._voice = desk, library, desk.voice

    async def play(self, turn: Turn, path: Path, explain: Explain | None = None) -> Run:
        """With `explain`, which gives each card its reason, it steps through. Without, it just plays."""
        desk, failures = self._desk, list[PlayedStep]()

        def approve(proposal: Proposal) -> Decision:
            # The player lifts a stop to run the macro's `after`, but here a stop means no more input.
            turn.check()
            if explain is None and not desk.cards.asks:
                return "run"
            return desk.cards.decide(turn, proposal, explain() if explain else "")

        def on_step(played: PlayedStep) -> None:
            if played.status == "failed":
                failures.append(played)
            if played.status != "skipped":
                desk.errands.post(self._library.mark, Path(played.source), played.line)

        def play(session: Session) -> Run:
            results, desk.steps.is_replaying = desk.bugs.results(), True
            try:
                return replay(
                    session,
                    macro,
                    results,
                    find_secret=secrets.get,
                    approver=approve,
                    on_step=on_step,
                    on_bug=desk.bugs.report,
                )
            finally:
                desk.steps.is_replaying = False

        with turn:
            macro = await in_background(load_macro, path.resolve())
            secrets = await self._secrets_of(macro, turn.session.driver.info.platform)
            desk.steps.drop_replayed()
            desk.cards.asks = explain is not None
            self._voice.say(
                f"{'Stepping through' if explain else 'Playing'} {quoted(macro.name)}",
                "play-circle",
                kind="strong",
            )
            run = await turn.do(play)
            self._conclude(macro, run, turn, failures)
        return run

    def _conclude(self, macro: Macro, run: Run, turn: Turn, failures: list[PlayedStep]) -> None:
        if run.error is None:
            verdict = "finished, with a glitch to look at" if run.bugs else "passed"
            sentence = f"{quoted(macro.name)} {verdict}, in {sum(s.seconds for s in run.record.steps):.1f} s."
            self._voice.say(sentence, "flag-fill", "warning" if run.bugs else "good", "strong")
        elif turn.cancelled_by is not None or not failures:
            self._voice.complain(turn.cancelled_by or run.error)
        else:
            source, line = Path(failures[0].source), failures[0].line
            problem = f"{source.name}:{line}: {run.error}"
            self._voice.complain(problem)
            self._library.mark(source, line, problem)

    async def _secrets_of(self, macro: Macro, platform: Platform) -> dict[str, str]:
        """Also checks the whole macro, so that nobody types a password for one that cannot run."""
        secrets: dict[str, str] = {}
        missing: list[str] = []

        def look_up(name: str) -> str:
            if value := find_secret(name):
                return secrets.setdefault(name, value)
            missing.append(name)
            return name

        await in_background(preflight, macro, {}, look_up, platform)
        if not missing:
            return secrets
        # What was typed earlier is offered again, but may have been a mistake.
        known = self._voice.secrets.values
        dialog = SecretsDialog(self._desk.window, missing)
        for name, edit in dialog.fields.items():
            edit.setText(known.get(name, ""))
        answers: list[tuple[dict[str, str], bool]] = []
        dialog.accepted.connect(lambda: answers.append((dialog.values, dialog.keep.isChecked())))
        if not await answer_of(dialog):
            raise Stopped
        given, keep = answers[0]
        for name, value in given.items() if keep else ():
            if caveat := await in_background(store_secret, name, value):
                self._voice.say(caveat, "warning-fill", "warning")
        return secrets | given
