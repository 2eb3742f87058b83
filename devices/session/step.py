"""What an action can do while it runs: look, wait, and send its one input."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal

from devices.actions.base import change_text
from devices.errors import CaptureFailed, InputUnconfirmed, StepFailed
from devices.screen.changes import changed_slots, unfinished
from devices.screen.model import Element, Screen
from devices.screen.strokes import main_list, stroke
from devices.selectors.matching import Match, Purpose, find
from devices.selectors.selector import Selector
from devices.session.aim import Aim, aim_at, ambiguity, name_of, nearest_labels
from devices.session.interruptions import Interrupted, Interruption, showing
from devices.session.options import Options
from devices.session.picture import Shot
from devices.session.secrets import Secrets
from devices.session.watcher import FRESH, Frame, Watcher

LONGEST_SETTLING = 2.0
_NUDGE_SECONDS = 0.6
_FRESH_AMID_PROMPTS = 0.02
"""Where a prompt may come up at any moment, the capture that aims is as new as it can be."""
_DRAG_SHARE = 0.3
_LEAST_LOOKS = 3
"""However short the timeout or slow the phone: showing that a target is at rest takes two."""


class TimedOut(StepFailed):
    """What a step waited for never came."""


class Missing(TimedOut):
    """A step's target never appeared."""


class Withdrawn(StepFailed):
    def __init__(self) -> None:
        super().__init__("The screen changed after this step was chosen, so it was withdrawn.")


class Absent(StepFailed):
    """An optional step's target is not there."""


@dataclass
class Input:
    """The one input of a step."""

    before: Frame
    picture: Shot | None
    needs_answer: bool
    patience: float | None
    acknowledged: bool = False
    error: str = ""
    at: float = field(default_factory=time.monotonic)


class Step:
    def __init__(
        self,
        watcher: Watcher,
        secrets: Secrets,
        options: Options,
        interruptions: Sequence[Interruption] = (),
        wanted: Selector | None = None,
    ) -> None:
        self.watcher = watcher
        self.driver = watcher.driver
        self.options = options
        self.frame: Frame | None = None
        self.start: Frame | None = None
        """The screen as it was before anything was sent."""
        self.start_picture: Shot | None = None
        self.target: Match | None = None
        self.aimed: Aim | None = None
        self.input: Input | None = None
        self.confirmed = False
        self.notes: list[str] = []
        self.value: str | Decimal | None = None
        self.mismatch: str | None = None
        self.files: dict[str, bytes] = {}
        self.failed_looks = 0
        self.handled = 0
        self.interruptions = interruptions
        """Those that may unwind a wait. Once the input has left, only the wait for its outcome has any."""
        self.wanted = [wanted] if wanted else []
        self._secrets = secrets

    @property
    def screen(self) -> Screen:
        """The newest capture."""
        return self._current().screen

    @property
    def aim(self) -> Aim:
        """Where to touch the action's target."""
        assert self.aimed is not None
        return self.aimed

    @property
    def is_still(self) -> bool:
        return self.watcher.is_still(self._current())

    @property
    def acknowledged(self) -> bool:
        return self.input is not None and self.input.acknowledged

    @property
    def elapsed(self) -> float:
        """Seconds since the input."""
        return time.monotonic() - self.input.at if self.input else 0

    def note(self, sentence: str) -> None:
        self.notes.append(sentence)

    def record_value(self, value: str | Decimal) -> None:
        self.value = value

    def record_mismatch(self, shown: str) -> None:
        self.mismatch = shown

    def attach(self, name: str, content: bytes) -> None:
        """Give the results a file."""
        self.files[name] = content

    def picture(self) -> bytes:
        """A new screenshot of the current screen, with secrets painted out."""
        picture = self._secrets.mask_picture(self.watcher.take_picture().result(), self.screen, None)
        if picture is None:
            raise CaptureFailed("The phone gave no screenshot; the app in front may forbid them.")
        return picture

    def confirm(self, seen: bool) -> None:
        """Say whether the screen shows that the input arrived, which settles a lost reply."""
        self.confirmed = seen

    def keep_secret(self, text: str, field: Element) -> None:
        self._secrets.adopt(text, field)

    def revealed(self, selector: Selector) -> Selector:
        """A selector that was made from a masked screen, as it must be to match the real one."""
        if not self._secrets.values:
            return selector
        return Selector.model_validate(change_text(selector.written(), self._secrets.reveal))

    def focused_field(self) -> Element | None:
        screen = self.screen
        box = self.driver.focus(screen)
        if box is None:
            return None
        fields = (e for e in screen.content if e.role == "field" and e.box.overlaps(box))
        return max(fields, key=lambda e: (e.focused, e.box.clip(box).area, -e.box.area), default=None)

    def pause(self, seconds: float) -> None:
        self.watcher.pause(seconds)

    def until(
        self,
        waiting_for: Callable[[Screen], str | None],
        timeout: float | None = None,
        pictures: bool = False,
        input_at: float | None = None,
    ) -> None:
        """Look until `waiting_for` names nothing. If time runs out, the error says what it last named."""
        timeout = self.options.timeout if timeout is None else timeout
        began, looks, unmet = time.monotonic(), 0, ""
        frame = self.watcher.frame
        while True:
            waited = time.monotonic() - began
            try:
                if looks or frame is None or frame.age > self._freshness:
                    frame = self.watcher.look(waited, pictures and waited < LONGEST_SETTLING, input_at)
                self.frame = frame
                # What is behind a dialog proves nothing, but a banner matters only if the step is held up.
                is_prompted = self.check_interruptions(modal_only=True)
                if (wanted := "a dialog" if is_prompted else waiting_for(frame.screen)) is None:
                    return
                self.check_interruptions(modal_only=False)
                unmet = wanted
            except CaptureFailed as failure:
                self.failed_looks += 1
                unmet = unmet or f"a readable screen ({str(failure).rstrip('.')})"
            looks += 1
            if waited >= timeout and looks >= _LEAST_LOOKS:
                raise TimedOut(f"Waited {timeout:g} s for {unmet}.")

    def check_interruptions(self, modal_only: bool) -> bool:
        """Raise `Interrupted` if one is at rest on the screen, and tell whether one is still arriving."""
        if not self.interruptions:
            return False
        prompt = showing(self.screen, self.interruptions, [self.revealed(s) for s in self.wanted], modal_only)
        if prompt is not None and self.is_still:
            raise Interrupted(prompt)
        return prompt is not None

    def settle(self, until_loaded: bool = False, pictures: bool = False) -> None:
        """Wait for the screen to hold still. Some never do, so running out of time is no failure."""
        with suppress(TimedOut):
            if until_loaded:
                self.until(unfinished)
        with suppress(TimedOut):
            self.until(lambda _: None if self.is_still else "rest", LONGEST_SETTLING, pictures)

    def locate(self, selector: Selector, purpose: Purpose, unique: bool = True) -> Match:
        """Wait until a selector finds something."""
        self._seek(selector, purpose, lambda _: None, unique)
        assert self.target is not None
        return self.target

    def reach(self, selector: Selector, purpose: Purpose, timeout: float | None = None) -> Aim:
        """Wait until a selector finds one element that is enabled, at rest and not covered."""
        aim: Aim | None = None
        picture: Shot | None = None
        closed_keyboard = False

        def unready(match: Match) -> str | None:
            nonlocal aim, picture, closed_keyboard
            frame = self._current()
            outcome = aim_at(frame, match, self.revealed(selector), purpose)
            if isinstance(outcome, Aim):
                aim = outcome
                frame.picture = picture = picture or frame.picture or self.watcher.take_picture()
                if self._outruns_picture(frame):
                    return None
                was_ready = picture.done()
                picture.result()
                # A slow picture leaves the capture too old to aim by.
                return None if was_ready or frame.age <= self._freshness else "a fresh capture"
            picture = None
            if outcome.is_keyboard and self.is_still and not closed_keyboard:
                closed_keyboard = True
                # If it stays, the attempt may still have scrolled the target clear of it.
                with suppress(StepFailed):
                    self.close_keyboard()
            return outcome.waiting_for

        self._seek(selector, purpose, unready, unique=True, timeout=timeout)
        assert aim is not None
        return aim

    def take_aim(self, selector: Selector, purpose: Purpose) -> None:
        """Reach the action's own target. The step's record starts from the screen on which it is ready."""
        self.aimed = self.reach(selector, purpose)
        self.target, self.start = self.aimed.match, None
        self._mark_start()

    def send(
        self, input: Callable[[], None], needs_answer: bool = True, patience: float | None = None
    ) -> None:
        """Send the step's input, once. `patience` limits the wait for an answer that need not come."""
        assert self.input is None
        frame = self._current()
        self._mark_start()
        picture = self.watcher.picture_of(frame) if needs_answer else None
        self.watcher.clear_toast()
        if not (self.aimed and self._outruns_picture(frame)):
            self.watcher.finish_pictures()
        self.watcher.pause()
        self.input = sent = Input(frame, picture, needs_answer, patience)
        try:
            sent.error = self._transmit(input)
        except StepFailed:
            self.input = None
            raise
        self.interruptions = ()
        sent.acknowledged, sent.at = not sent.error, time.monotonic()

    def assist(self, note: str | None, input: Callable[[], None], must_arrive: bool = False) -> None:
        """Send an input that prepares for the step's own, such as a tap that focuses a field."""
        self._mark_start()
        self.watcher.finish_pictures()
        self.watcher.pause()
        if (error := self._transmit(input)) and must_arrive:
            raise StepFailed(error)
        if note:
            self.note(note)

    def nudge(self, input: Callable[[], None]) -> bool:
        """Send a preparing input that may rightly do nothing, and tell whether the screen moved."""
        before = self.screen
        self.assist(None, input)

        def unmoved(screen: Screen) -> str | None:
            background = self.watcher.restlessness.is_ticking
            return "movement" if all(map(background, changed_slots(before, screen))) else None

        with suppress(TimedOut):
            self.until(unmoved, _NUDGE_SECONDS)
        self.settle(until_loaded=True)
        if self.watcher.frame is None:
            raise StepFailed("The screen could not be read after scrolling.")
        return unmoved(self.screen) is None

    def close_keyboard(self) -> None:
        try:
            self.assist(None, self.driver.hide_keyboard)
        except StepFailed:
            # An iPhone has no key for it, but most lists put the keyboard away when they are dragged.
            if (area := main_list(self.screen)) is None:
                raise
            start, end = stroke(self.screen, area, "up", _DRAG_SHARE)
            self.nudge(lambda: self.driver.swipe(start, end, _NUDGE_SECONDS))
            if self.screen.keyboard:
                raise
        self.until(lambda screen: "the keyboard to close" if screen.keyboard else None)
        self.note("Closed the keyboard.")

    def _seek(
        self,
        selector: Selector,
        purpose: Purpose,
        unready: Callable[[Match], str | None],
        unique: bool,
        timeout: float | None = None,
    ) -> None:
        real, began, optional_wait = self.revealed(selector), time.monotonic(), self.options.optional_wait
        matches: list[Match] = []

        def waiting_for(screen: Screen) -> str | None:
            nonlocal matches
            matches = find(screen, real, purpose)
            if self.start is None:
                self.target = matches[0] if matches and (len(matches) == 1 or not unique) else None
            if len(matches) == 1 or (matches and not unique):
                return unready(matches[0])
            is_final = self.is_still and unfinished(screen) is None
            if matches and is_final:
                raise StepFailed(ambiguity(screen, real, matches, purpose))
            chosen_on = self.options.chosen_on
            if (
                is_final
                and chosen_on is not None
                and self.start is None
                and find(chosen_on, selector, purpose)
            ):
                raise Withdrawn
            if is_final and optional_wait is not None and time.monotonic() - began >= optional_wait:
                raise Absent(f"{name_of(selector)} is not on the screen, and the step is optional.")
            return f"only one {name_of(selector)}" if matches else f"{name_of(selector)} to appear"

        try:
            self.until(waiting_for, timeout, pictures=purpose != "look")
        except TimedOut as error:
            if self.frame is None or matches:
                raise
            if optional_wait is not None:
                raise Absent(f"{name_of(selector)} never appeared, and the step is optional.") from None
            raise Missing(f"{error}{nearest_labels(self.frame.screen, real)}") from None

    @property
    def _freshness(self) -> float:
        return _FRESH_AMID_PROMPTS if self.interruptions else FRESH

    def _outruns_picture(self, frame: Frame) -> bool:
        """Whether the input may leave while the picture is on its way: `expect` will tell the answer, and
        no field can come to show a secret."""
        hides_nothing = not (self._secrets.values and any(e.role == "field" for e in frame.screen.content))
        return frame.is_familiar and self.options.expect is not None and hides_nothing

    def _current(self) -> Frame:
        if self.frame is None:
            self.until(lambda _: None, pictures=True)
        assert self.frame is not None
        return self.frame

    def _mark_start(self) -> None:
        if self.start is None:
            self.start = self._current()
            self.start_picture = self.watcher.picture_of(self.start)

    def _transmit(self, input: Callable[[], None]) -> str:
        """Returns why the phone did not acknowledge it, if it did not."""
        self.watcher.forget()
        self.watcher.restlessness.input_sent()
        try:
            input()
        except InputUnconfirmed as error:
            return str(error)
        return ""
