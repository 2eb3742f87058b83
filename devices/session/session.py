"""The one gate to a phone: every input from a person, a macro or a model passes through `perform`."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Self, TypeVar

from devices.actions.base import Action
from devices.actions.touch import Tap
from devices.driver import Driver
from devices.errors import CaptureFailed, PhoneUnreachable, StepFailed, Stopped
from devices.screen.geometry import Box
from devices.screen.model import TOGGLES, Screen
from devices.screen.text import quoted
from devices.selectors.matching import find
from devices.selectors.selector import Selector
from devices.session.gate import Withdrawn, masked_match, require_same_page, risk_of
from devices.session.options import Approver, Decision, Options, Proposal
from devices.session.outcome import Outcome, await_outcome
from devices.session.record import Record
from devices.session.secrets import Secrets
from devices.session.step import Absent, Step
from devices.session.transition import Transition
from devices.session.watcher import Watcher

Result = TypeVar("Result")
Observer = Callable[[Transition], None]

_PLAIN = Options()


class Session:
    """Synchronous, and used by one thread at a time. Only `stop` may be called from anywhere."""

    def __init__(self, driver: Driver) -> None:
        self.driver = driver
        self.secrets = Secrets()
        self.observers: list[Observer] = []
        """Each is called with every step's transition, also that of a step cut short after its input."""
        self._watcher = Watcher(driver)
        self._record = Record(self._watcher, self.secrets)
        self._worker = ThreadPoolExecutor(1, thread_name_prefix="tapdeck-phone")
        self._last_touched: list[Box] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        """Run a job on this phone's own thread, after those before it."""
        return self._worker.submit(job)

    def stop(self) -> None:
        """Make every wait and input raise `Stopped`, until `resume`."""
        self._watcher.stopping.set()

    def resume(self) -> None:
        self._watcher.stopping.clear()

    def pause(self, seconds: float = 0) -> None:
        """Wait, or with no time given just check for a stop."""
        self._watcher.pause(seconds)

    def close(self) -> None:
        self.stop()
        self._worker.shutdown(wait=False, cancel_futures=True)
        self._watcher.close()
        self.driver.close()

    def look(self) -> Screen:
        """The screen once it has settled, with secrets masked."""
        step = Step(self._watcher, self.secrets, _PLAIN)
        step.until(lambda _: None)
        step.settle()
        return self.secrets.mask_screen(step.screen)

    def sees(self, selector: Selector, wait: float = 0) -> bool:
        """Whether it is on the screen once that has settled and loaded, or appears within `wait` seconds."""
        step = Step(
            self._watcher, self.secrets, Options(timeout=max(wait, _PLAIN.timeout), optional_wait=wait)
        )
        step.settle()
        try:
            step.locate(selector, "look", unique=False)
        except Absent:
            return False
        return True

    def perform(
        self, action: Action, options: Options = _PLAIN, approver: Approver | None = None
    ) -> Transition:
        """Find the target, wait until it is ready, act once, and wait for the phone's answer.

        A step that fails comes back as a failed transition. Only `Stopped` and `PhoneUnreachable` are raised.
        """
        transition = self._attempt(action, options, approver)
        if isinstance(transition, Action):
            # The user edited what they were shown, where secrets were masked.
            edited = transition.with_text(self.secrets.reveal)
            return self.perform(edited, Options(timeout=options.timeout, second_tap=options.second_tap))
        if transition.answer == "silent" and isinstance(action, Tap):
            transition = self._after_silence(action, options, transition)
        self._publish(transition)
        return transition

    def _attempt(
        self, action: Action, options: Options, approver: Approver | None, first_tap: Transition | None = None
    ) -> Transition | Action:
        """Returns an action if the user edited the proposal."""
        step, began = Step(self._watcher, self.secrets, options), time.monotonic()
        risk, outcome = None, Outcome()

        def ended(error: Exception | str | None = None, skipped: bool = False) -> Transition:
            transition = self._record.of(step, action, outcome, risk, str(error) if error else None, skipped)
            seconds = time.monotonic() - began + (first_tap.seconds if first_tap else 0)
            return replace(
                transition, seconds=seconds, withdrawn=isinstance(error, Withdrawn), first_tap=first_tap
            )

        try:
            if reason := action.unsupported(self.driver.info.platform):
                raise StepFailed(reason)
            while action.is_input:
                if approver is not None:
                    risk = self._assess(action, step, ready=False, strict=False)
                    asked = time.monotonic()
                    decision = self._ask(approver, action, step, risk)
                    began += time.monotonic() - asked
                    if isinstance(decision, Action):
                        return decision
                    if decision == "skip":
                        return ended("Skipped by the user.", skipped=True)
                    step.frame = None
                approved, risk = risk, self._assess(action, step, ready=True, strict=first_tap is not None)
                # An approval covers the risk that was shown with it, and no other.
                if approver is None or risk in (None, approved):
                    break
            self._record.app_on(step.frame, is_current=True)
            action.run(step)
            outcome = self._conclude(step, action)
            return ended(outcome.error)
        except Absent as absence:
            return ended(absence, skipped=True)
        except (StepFailed, CaptureFailed) as failure:
            return ended(failure)
        except (Stopped, PhoneUnreachable, KeyboardInterrupt) as cut:
            if step.input is not None or first_tap is not None:
                self._watcher.forget()
                self._publish(ended(str(cut) or Stopped()))
            raise
        finally:
            self._watcher.restlessness.step_ended()

    def _assess(self, action: Action, step: Step, ready: bool, strict: bool) -> str | None:
        """Find the target, or with `ready` wait until it can be touched, and return the risk."""
        selector = action.selector
        if step.options.chosen_on is not None:
            step.settle()
            require_same_page(action, step, self.secrets, exactly=strict)
        if selector is not None and action.aims:
            if ready:
                step.take_aim(selector, action.aims)
            else:
                step.locate(selector, action.aims)
        risk = risk_of(action, step, self.secrets)
        require_same_page(action, step, self.secrets, exactly=strict or risk is not None)
        return risk and self.secrets.mask(risk)

    def _ask(self, approver: Approver, action: Action, step: Step, risk: str | None) -> Decision:
        target = step.target
        if action.verb == "type" and target is not None and target.subject.password:
            step.keep_secret(getattr(action, "text", ""), target.subject)
        screen = self.secrets.mask_screen(step.screen)
        decision = approver(
            Proposal(action.with_text(self.secrets.mask), screen, masked_match(target, screen), risk)
        )
        self.pause()
        return decision

    def _conclude(self, step: Step, action: Action) -> Outcome:
        if not action.is_input and step.options.expect is None:
            return Outcome()
        touched = [step.aim.match.subject.box] if step.aimed else []
        tinted, self._last_touched = touched + self._last_touched, touched
        return await_outcome(step, tinted)

    def _after_silence(self, tap: Tap, options: Options, first: Transition) -> Transition:
        """Tap once more, if that is allowed and the flow cannot go on otherwise."""
        goal, target, screen = options.expect or options.next_target, first.target, first.after
        if goal is None or target is None or screen is None or first.before is None:
            return first
        goal = self._record.masked(goal)
        if find(screen, goal, "look"):
            return first
        control = target.control
        is_switch = any(element.role in TOGGLES for element in first.before.subtree(target.subject))
        if options.second_tap and control is not None and not is_switch and first.risk is None:
            second = self._attempt(tap, replace(options, chosen_on=screen, optional_wait=None), None, first)
            assert isinstance(second, Transition)
            if second.withdrawn:
                return self._answered_late(first, options)
            if second.sent and second.answer != "silent":
                return second
            first = second if second.sent else first
        taps = "two taps" if first.first_tap else "the tap"
        return replace(
            first, status="failed", error=f"{quoted(target.name)} took {taps}, but nothing changed."
        )

    def _answered_late(self, first: Transition, options: Options) -> Transition:
        arrived = options.expect is None or self.sees(options.expect)
        late = replace(first, answer="answered", after=self.look(), picture_after=None)
        return replace(late, status="passed", error=None) if arrived else late

    def _publish(self, transition: Transition) -> None:
        for observer in tuple(self.observers):
            observer(transition)
