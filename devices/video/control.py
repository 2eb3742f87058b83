"""Direct control of a phone from a mouse and a keyboard."""

import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, Protocol, cast

from devices.errors import InvalidInput, StepFailed, TapdeckError
from devices.screen.geometry import Point
from devices.video.feed import Feed
from devices.video.frames import Size
from devices.video.gestures import HOLD_SECONDS, Gesture, LiveKey, Touch, on_screen
from devices.video.hands import Hands

MOST_CHARACTERS = 20_000
_MOST_WAITING = 1000
_STALE_SECONDS = 5
_CLOSE_SECONDS = 2


@dataclass
class _Input:
    kind: Literal["down", "move", "up", "wheel", "key", "text", "rotate", "abandon"]
    point: Point = Point(0, 0)  # noqa: RUF009
    screen: Size = (0, 0)
    text: str = ""
    notches: tuple[float, float] = (0, 0)
    at: float = field(default_factory=time.monotonic)
    passed: list[tuple[Point, float]] = field(default_factory=list)
    """The moves that were merged into this one."""

    def absorb(self, later: "_Input") -> bool:
        if later.kind != self.kind or later.screen != self.screen:
            return False
        if self.kind == "move":
            self.passed.append((self.point, self.at))
            self.point, self.at = later.point, later.at
        elif self.kind == "wheel" and later.point == self.point:
            self.notches = self.notches[0] + later.notches[0], self.notches[1] + later.notches[1]
        elif self.kind == "text" and len(self.text) + len(later.text) <= MOST_CHARACTERS:
            self.text += later.text
        else:
            return False
        return True


@dataclass
class _Finger:
    touch: Touch
    hands: Hands
    """A gesture ends the way that it began, even if the feed changes."""
    landed: float


class Witness(Protocol):
    """Is called on the control's thread, and may hold an input back for a moment."""

    def before_landing(self, touch: Touch, is_live: bool) -> None: ...

    def after_landing(self) -> None: ...

    def before_sending(self, gesture: Gesture) -> None:
        """For a touch, this comes before the finger lifts."""


class Control:
    """Every method but `close` returns at once. Inputs leave in order, each at most once.

    Points are in the screen's pixels, and `screen` is that of the frame which the user aimed at.
    The callbacks run on the control's own thread.
    """

    def __init__(
        self,
        feed: Feed,
        on_gesture: Callable[[Gesture], object],
        on_error: Callable[[TapdeckError], object],
        witness: Witness | None = None,
    ) -> None:
        self._feed, self._on_gesture, self._on_error = feed, on_gesture, on_error
        self._witness = witness
        self._waiting: deque[_Input] = deque()
        self._is_sending = False
        self._changed = threading.Condition()
        self._stopped = threading.Event()
        """Set from a stop until the next input is taken up."""
        self._is_closed = False
        self._finger: _Finger | None = None
        self._thread = threading.Thread(target=self._work, name="tapdeck-control", daemon=True)
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        return bool(self._waiting) or self._is_sending

    def down(self, point: Point, screen: Size) -> None:
        self._add(_Input("down", point, screen))

    def move(self, point: Point) -> None:
        self._add(_Input("move", point))

    def up(self, point: Point) -> None:
        self._add(_Input("up", point))

    def wheel(self, point: Point, screen: Size, right: float, up: float) -> None:
        """In notches of a mouse wheel. `up` shows what lies above."""
        self._add(_Input("wheel", on_screen(point, screen), screen, notches=(right, up)))

    def key(self, key: LiveKey) -> None:
        self._add(_Input("key", text=key))

    def text(self, text: str) -> None:
        """Typed or pasted, in any script. It goes in at the caret."""
        if text:
            self._add(_Input("text", text=text))

    def rotate(self) -> None:
        self._add(_Input("rotate"))

    def stop(self) -> None:
        """Drops all that has not left yet, and takes the finger off the screen."""
        with self._changed:
            self._stopped.set()
            self._waiting = deque([_Input("abandon")])
            self._changed.notify()

    def close(self) -> None:
        """Close it before the feed, whose socket may be needed to lift the finger."""
        with self._changed:
            self.stop()
            self._is_closed = True
        self._thread.join(_CLOSE_SECONDS)

    def _add(self, new: _Input) -> None:
        with self._changed:
            if self._is_closed or (self._waiting and self._waiting[-1].absorb(new)):
                return
            if len(self._waiting) >= _MOST_WAITING:
                self.stop()
                return
            self._waiting.append(new)
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._is_sending = False
                self._changed.wait_for(lambda: self._waiting or self._is_closed)
                if not self._waiting:
                    return
                self._is_sending = True
                current = self._waiting.popleft()
                self._stopped.clear()
            try:
                gesture = self._send(current)
            except TapdeckError as error:
                # What waits was meant for the screen that this input would have made.
                self.stop()
                self._on_error(error)
                continue
            self._feed.expect_change()
            if gesture:
                self._on_gesture(gesture)

    def _send(self, current: _Input) -> Gesture | None:
        hands, times = self._feed.hands, (current.at,)
        match current.kind:
            case "abandon":
                self._abandon()
            case "down":
                self._land(current, hands)
            case "move" | "up":
                return self._follow(current, self._finger) if self._finger else None
            case "wheel" if not self._finger and self._is_on_target(current, hands):
                turn = Gesture("wheel", times, (current.point,), current.screen, notches=current.notches)
                return self._witnessed(
                    turn, lambda: hands.wheel(current.point, current.screen, *turn.notches)
                )
            case "key":
                key = Gesture("key", times, text=current.text)
                return self._witnessed(key, lambda: hands.key(cast(LiveKey, key.text)))
            case "text":
                if len(current.text) > MOST_CHARACTERS:
                    raise InvalidInput(f"At most {MOST_CHARACTERS:,} characters go at once; paste less.")
                return self._witnessed(
                    Gesture("text", times, text=current.text), lambda: hands.text(current.text)
                )
            case "rotate":
                return self._rotate(current)
        return None

    def _witnessed(self, gesture: Gesture, send: Callable[[], None]) -> Gesture | None:
        if self._witness:
            self._witness.before_sending(gesture)
        if self._stopped.is_set():
            return None
        send()
        return gesture

    def _is_on_target(self, current: _Input, hands: Hands) -> bool:
        is_same_size = (current.kind == "down" and not hands.is_live) or hands.shows(current.screen)
        if time.monotonic() - current.at > _STALE_SECONDS:
            raise StepFailed("The phone was too slow to take the input, so it was dropped; try again.")
        return is_same_size and not self._stopped.is_set()

    def _land(self, current: _Input, hands: Hands) -> None:
        self._abandon()
        if self._is_on_target(current, hands):
            touch = Touch(current.screen)
            touch.add(current.point, current.at)
            if self._witness:
                self._witness.before_landing(touch, hands.is_live)
            if self._stopped.is_set():
                return
            # Noted first: a touch whose reply is lost must be lifted too.
            self._finger = _Finger(touch, hands, time.monotonic())
            hands.down(touch)
            if self._witness:
                self._witness.after_landing()

    def _follow(self, current: _Input, finger: _Finger) -> Gesture | None:
        touch, hands = finger.touch, finger.hands
        for point, at in (*current.passed, (current.point, current.at)):
            touch.add(point, at)
        if current.kind == "move":
            hands.move(touch)
            return None
        if hands.is_live and touch.kind == "hold":
            # A touch that landed late must still last long enough to be a hold.
            self._stopped.wait(finger.landed + min(touch.seconds, 2 * HOLD_SECONDS) - time.monotonic())
        gesture = touch.gesture()
        if self._witness:
            self._witness.before_sending(gesture)
        # Asking the phone would delay a live finger, whose touch Android ends anyway when it turns.
        newest = self._feed.slot.newest
        has_turned = (
            newest and newest.screen != touch.screen if hands.is_live else not hands.shows(touch.screen)
        )
        if has_turned or self._stopped.is_set():
            self._abandon()
            return None
        self._finger = None
        hands.up(touch)
        return gesture

    def _abandon(self) -> None:
        finger, self._finger = self._finger, None
        if finger:
            with suppress(TapdeckError):
                finger.hands.abandon(finger.touch)

    def _rotate(self, current: _Input) -> Gesture | None:
        self._abandon()
        driver = self._feed.driver
        other: Literal["portrait", "landscape"]
        other = "portrait" if driver.setting("rotation") in ("landscape", "landscape_right") else "landscape"
        turn = Gesture("rotate", (current.at,), text=other)
        return self._witnessed(turn, lambda: driver.change_setting("rotation", other))
