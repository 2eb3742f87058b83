"""Replaying a macro, with its glitches and results."""

from collections.abc import Callable, Mapping

from devices.session.options import Approver
from devices.session.session import Session
from recordings.macro import Macro
from recordings.player import PlayedStep, Player
from recordings.scope import FindSecret
from studio.keys import find_secret
from studio.runs.bugs import Bug
from studio.runs.results import Results
from studio.runs.run import Run


def replay(
    session: Session,
    macro: Macro,
    results: Results,
    *,
    params: Mapping[str, str] | None = None,
    find_secret: FindSecret = find_secret,
    strict: bool = False,
    approver: Approver | None = None,
    on_step: Callable[[PlayedStep], None] | None = None,
    on_bug: Callable[[Bug], None] | None = None,
    write: bool = True,
) -> Run:
    """Without `write`, the caller writes the results, as it does once for a whole suite."""

    def played(step: PlayedStep) -> None:
        run.add_played(step)
        if on_step is not None:
            on_step(step)

    with results.running(session, macro.name, macro.path, on_bug, write) as run:
        playback = Player(
            session,
            macro,
            params=params or {},
            find_secret=find_secret,
            strict=strict,
            approver=approver,
            on_step=played,
        ).play()
        run.finish(playback.status, playback.error, playback.cause, values=playback.values)
    return run
