"""`tapdeck run`: replay macros."""

from argparse import Namespace
from collections.abc import Callable, Iterable
from typing import TypeVar

from devices.connect import DEMO_PHONES, connect
from devices.errors import InvalidInput, Stopped, TapdeckError, Unreachable
from devices.screen.model import Platform
from devices.session.session import Session
from recordings.loading import load_macro
from recordings.project import macro_files
from recordings.macro import Macro
from recordings.player import PlayedStep
from recordings.preflight import preflight
from studio.cli import interrupts
from studio.cli.console import Console
from studio.cli.progress import conclude, show_step
from studio.keys import find_secret
from studio.runs.exit_codes import ExitCode
from studio.runs.replay import replay
from studio.runs.results import Results

Item = TypeVar("Item")
Made = TypeVar("Made")


def execute(arguments: Namespace, console: Console) -> ExitCode:
    macros = _chosen(_each(load_macro, macro_files(arguments.paths)), arguments)
    _refuse_unused_params(macros, arguments)
    _preflight(macros, arguments, DEMO_PHONES.get(arguments.device))
    with Results(arguments.out, allow_glitches="glitches" in arguments.allow) as results:
        waiting = list(macros)
        try:
            with Session(connect(arguments.device)) as session:
                console.mask = session.secrets.mask
                _preflight(macros, arguments, session.driver.info.platform)
                _play(session, waiting, results, arguments, console)
        except (TapdeckError, KeyboardInterrupt) as cut:
            cause = cut if isinstance(cut, TapdeckError) else Stopped()
            if len(waiting) == len(macros):
                console.error(str(cause))
            for macro in waiting:
                results.never_started(macro.name, macro.path, arguments.device or "", cause)
        finally:
            code = conclude(console, results, arguments.json)
    return code


def _play(
    session: Session, waiting: list[Macro], results: Results, arguments: Namespace, console: Console
) -> None:
    """Takes each macro off `waiting`, and raises whatever rules out the rest."""

    def on_step(played: PlayedStep) -> None:
        show_step(console, played.step, played.status, played.seconds, played.transition)
        if played.status == "failed":
            console.error(f"      {played.source}:{played.line}: {played.error}")

    with interrupts.stopping(session) as stopped:
        while waiting:
            macro = waiting.pop(0)
            console.say(("bold", macro.name), ("dim", f"  {macro.path} on {session.driver.info.serial}"))
            run = replay(
                session,
                macro,
                results,
                params=_params_for(macro, arguments),
                strict=arguments.strict,
                on_step=on_step,
                write=False,
            )
            shown = [step.error for step in run.record.steps if step.status == "failed"]
            if run.error and run.error not in shown:
                console.error(run.error)
            if isinstance(run.cause, Unreachable):
                raise run.cause
            if stopped.is_set():
                raise Stopped


def _chosen(macros: list[Macro], arguments: Namespace) -> list[Macro]:
    wanted, unwanted = set(arguments.tag), set(arguments.exclude_tag)
    chosen = [m for m in macros if unwanted.isdisjoint(m.tags) and (not wanted or wanted & set(m.tags))]
    if not chosen:
        tags = ", ".join(sorted({tag for macro in macros for tag in macro.tags})) or "none"
        raise InvalidInput(f"The tags leave no macro to run; the tags that these macros have: {tags}.")
    return chosen


def _preflight(macros: list[Macro], arguments: Namespace, platform: Platform | None) -> None:
    _each(lambda macro: preflight(macro, _params_for(macro, arguments), find_secret, platform), macros)


def _params_for(macro: Macro, arguments: Namespace) -> dict[str, str]:
    return {name: value for name, value in arguments.set if name in macro.accepts}


def _refuse_unused_params(macros: list[Macro], arguments: Namespace) -> None:
    for name, _ in arguments.set:
        if all(macro.refusal_of(name) for macro in macros):
            others = " No other macro takes it either." if len(macros) > 1 else ""
            raise InvalidInput(f"--set: {macros[0].refusal_of(name)}{others}")


def _each(make: Callable[[Item], Made], items: Iterable[Item]) -> list[Made]:
    """Refuses with every item's problem, not only the first."""
    made, problems = [], []
    for item in items:
        try:
            made.append(make(item))
        except InvalidInput as problem:
            problems.append(str(problem))
    if problems:
        raise InvalidInput("\n".join(dict.fromkeys(problems)))
    return made
