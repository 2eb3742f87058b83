"""Replaying a macro on a session, with no model."""

import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Literal

from devices.actions.base import Action
from devices.actions.checks import See
from devices.errors import CaptureFailed, InvalidInput, PhoneUnreachable, StepFailed, Stopped, TapdeckError
from devices.selectors.selector import Selector
from devices.session.options import Approver, Options
from devices.session.session import Session
from devices.session.transition import Status, Transition
from recordings.macro import Macro
from recordings.preflight import check_run
from recordings.scope import FindSecret, Scope, Supplies
from recordings.steps.action import ActionStep
from recordings.steps.base import Following, Step


@dataclass(frozen=True)
class PlayedStep:
    line: int
    step: str
    """As written, such as `tap: Sign in`."""
    status: Status
    seconds: float = 0
    error: str | None = None
    transition: Transition | None = None
    source: str = ""
    """The file that `line` is in, which may be a sub-macro."""


@dataclass(frozen=True)
class Playback:
    status: Literal["passed", "failed", "error"]
    """`failed` blames a step. `error` is a stop, a lost phone, or a macro that could not start."""
    error: str | None
    seconds: float
    values: dict[str, str] = field(default_factory=dict)
    """What was read or generated, with secrets masked."""
    cause: TapdeckError | None = None


class _Ended(Exception):
    """Unwinds the run from a step that has been reported."""

    def __init__(self, cause: TapdeckError) -> None:
        self.cause = cause


def _nothing() -> None:
    return None


class Player:
    """Plays once. Besides `play`, its public methods are for the kinds of step."""

    def __init__(
        self,
        session: Session,
        macro: Macro,
        *,
        params: Mapping[str, str] | None = None,
        find_secret: FindSecret = lambda _: None,
        strict: bool = False,
        approver: Approver | None = None,
        on_step: Callable[[PlayedStep], None] = lambda _: None,
    ) -> None:
        self.session = session
        self._macro = macro
        self._params = params or {}
        self._outer = Scope(Supplies(find_secret), session.driver.info.platform, second_tap=not strict)
        self._approver = approver
        self._on_step = on_step
        self._read: dict[str, str] = {}
        self._began = 0.0
        self._stops = 0

    def play(self) -> Playback:
        began, mask = time.monotonic(), self.session.secrets.mask
        cause: TapdeckError | None = None
        supplies = self._outer.supplies
        try:
            check_run(self._macro, self._params, self._outer)
            for name, value in supplies.secrets.items():
                # Inside `matches` a value is escaped, and that form must be masked too.
                self.session.secrets.add(name, re.escape(value))
                self.session.secrets.add(name, value)
            self.session.pause()
            self.play_macro(self._macro, self._outer.enter(self._macro, self._params), _nothing)
        except (InvalidInput, Stopped) as refusal:
            cause = refusal
        except KeyboardInterrupt:
            cause = Stopped()
        except _Ended as ended:
            cause = ended.cause
        return Playback(
            "passed" if cause is None else "failed" if isinstance(cause, StepFailed) else "error",
            mask(str(cause)) if cause else None,
            time.monotonic() - began,
            {name: mask(value) for name, value in (supplies.generated | self._read).items()},
            cause,
        )

    def play_macro(self, macro: Macro, scope: Scope, following: Following) -> None:
        try:
            self.play_steps([*macro.before, *macro.steps], scope, _nothing if macro.after else following)
        except _Ended as ended:
            # A second stop ends the tidying up too.
            if isinstance(ended.cause, PhoneUnreachable) or self._stops > 1:
                self.skip(macro.after)
            else:
                with self._stop_lifted(ended.cause), suppress(_Ended):
                    self.play_steps(macro.after, scope, _nothing)
            raise
        self.play_steps(macro.after, scope, following)

    def play_steps(self, steps: Sequence[Step], scope: Scope, following: Following) -> None:
        for number, step in enumerate(steps, 1):
            after = partial(_need_of, steps[number], scope) if number < len(steps) else following
            try:
                self._play_step(step, scope, after)
            except _Ended:
                self.skip(steps[number:])
                raise

    def perform(self, step: Step, action: Action, options: Options) -> Transition:
        """Do an action and report it as this step. If it fails, the run ends."""
        transition = self.session.perform(action, options, self._approver)
        self.report(step, transition.status, transition.error, transition)
        if transition.status == "failed":
            raise _Ended(StepFailed(transition.error))
        return transition

    def keep(self, scope: Scope, name: str, value: str) -> None:
        scope.values[name] = self._read[name] = value

    def skip(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self.report(step, "skipped")

    def report(
        self, step: Step, status: Status, error: str | None = None, transition: Transition | None = None
    ) -> None:
        mask = self.session.secrets.mask
        seconds = (
            transition.seconds if transition else 0 if status == "skipped" else time.monotonic() - self._began
        )
        self._on_step(
            PlayedStep(
                step.line, step.text(mask), status, seconds, error and mask(error), transition, step.source
            )
        )

    def _play_step(self, step: Step, scope: Scope, following: Following) -> None:
        self._began = time.monotonic()
        expect = None if isinstance(step, ActionStep) else step.settings.expect
        try:
            self.session.pause()
            step.play(self, scope, partial(scope.filled, expect) if expect else following)
            if expect is not None:
                self.perform(
                    step, See(target=scope.filled(expect)), Options(timeout=step.within(scope).timeout)
                )
        except (Stopped, KeyboardInterrupt):
            self._stops += 1
            self.report(step, "skipped", str(Stopped()))
            raise _Ended(Stopped()) from None
        except TapdeckError as error:
            self.report(step, "failed", str(error))
            is_step = isinstance(error, InvalidInput | CaptureFailed)
            raise _Ended(StepFailed(str(error)) if is_step else error) from None

    @contextmanager
    def _stop_lifted(self, cause: TapdeckError) -> Iterator[None]:
        """Let `after` run in spite of the stop that ended the macro, which then holds again."""
        was_stopping = False
        if isinstance(cause, Stopped):
            try:
                self.session.pause()
            except Stopped:
                was_stopping = True
                self.session.resume()
        try:
            yield
        finally:
            if was_stopping:
                self.session.stop()


def _need_of(step: Step, scope: Scope) -> Selector | None:
    try:
        return step.needs(scope)
    except InvalidInput:
        # It refers to a value that is yet to be read.
        return None
