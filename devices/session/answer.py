"""Telling the phone's answer to an input from what would have happened anyway."""

import time
from typing import TYPE_CHECKING

from devices.screen.changes import Slot, changed_slots, looks_of, only_keyboard_closed, slots_of
from devices.screen.geometry import Box
from devices.screen.model import Element, Layer, Screen
from devices.session.picture import Shot
from devices.session.transition import Answer
from devices.session.watcher import Frame, Watcher

if TYPE_CHECKING:
    from devices.session.pixels import PixelWatch

_FIRST_PICTURE = 0.5
"""Seconds after the input. Most answers show in the tree by then, and a ripple has faded."""
_PICTURE_GAP = 0.2
_IOS_STATUS_BAR = 0.075
"""Of the screen's height. WebDriverAgent leaves the bar out of an app's tree."""


class AnswerWatch:
    """Watches the tree, the toasts and the picture, from just before an input."""

    def __init__(
        self,
        watcher: Watcher,
        before: Frame,
        picture: Shot | None,
        touched: Element | None,
        tinted: list[Box],
    ) -> None:
        self._watcher = watcher
        self._before = before
        self._picture = picture
        self._touched = touched
        self._tinted = tinted
        """Where a ripple may be, from this touch or the one before."""
        self._ticking = {slot for slot in slots_of(before.screen) if watcher.restlessness.is_ticking(slot)}
        self._steady = {slot for slot in slots_of(before.screen) if watcher.restlessness.is_steady(slot)}
        self._pixels: PixelWatch | None = None
        self._next_picture = time.monotonic() + _FIRST_PICTURE
        self._unexplained = False
        self.closed_keyboard = False
        self.toast: str | None = None

    def answered(self, frame: Frame) -> bool:
        if self._tree_answered(frame):
            return True
        self.toast = self._watcher.take_toast()
        return self.toast is not None or (not self.closed_keyboard and self._picture_answered(frame))

    @property
    def verdict(self) -> Answer:
        """What it means that no answer came."""
        firm = self._pixels is not None and self._pixels.is_conclusive
        return "silent" if firm and not self._unexplained and not self.closed_keyboard else "unclear"

    def _tree_answered(self, frame: Frame) -> bool:
        before, screen, touched = self._before.screen, frame.screen, self._touched
        if screen.keyboard and not before.keyboard:
            return True
        if touched is not None and touched.role == "field":
            focus = self._watcher.driver.focus(screen)
            if focus is not None and focus.holds(touched.box.centre):
                return True
        # A slow page often closes the keyboard first, and an app may spend a whole tap on closing it.
        self.closed_keyboard = only_keyboard_closed(before, screen)
        if self.closed_keyboard:
            return touched is None or not touched.is_control
        changed = changed_slots(before, screen)
        self._unexplained = False
        return any(self._is_answer(slot, frame) for slot in changed)

    def _is_answer(self, slot: Slot, frame: Frame) -> bool:
        was, now = looks_of(self._before.screen).get(slot), looks_of(frame.screen).get(slot)
        restlessness = self._watcher.restlessness
        if was is None or now is None:
            self._unexplained = True
            return slot not in self._before.moving
        if slot in self._before.moving and (was.labels, was.state) == (now.labels, now.state):
            # It was moving already. If it has stopped, there is no telling what stopped it.
            self._unexplained |= slot not in frame.moving
            return False
        may_be_clock = now.differs_in_digits(was) and slot not in self._steady
        if may_be_clock or (slot in self._ticking and now.differs_in_place(was)):
            self._unexplained |= not restlessness.is_ticking(slot) and not restlessness.has_come_to_rest(slot)
            return restlessness.has_come_to_rest(slot)
        return True

    def _picture_answered(self, frame: Frame) -> bool:
        if self._picture is None or time.monotonic() < self._next_picture:
            return False
        from devices.session.pixels import PixelWatch

        picture = self._watcher.take_picture().result()
        self._next_picture = time.monotonic() + _PICTURE_GAP
        if picture is None or (baseline := self._picture.result()) is None:
            return False
        before = self._before.screen
        self._pixels = self._pixels or PixelWatch(baseline, _never_an_answer(before), self._tinted)
        # What changed in the tree has been judged there.
        for slot in changed_slots(before, frame.screen) | self._ticking:
            elements = (slots_of(screen).get(slot) for screen in (before, frame.screen))
            self._pixels.ignore(element.box for element in elements if element)
        return self._pixels.answered(picture)


def _never_an_answer(screen: Screen) -> list[Box]:
    """The system bars, the keyboard, and the fields in which a caret may blink."""
    boxes = [window.root.box for window in screen.windows if window.layer >= Layer.KEYBOARD]
    if screen.platform == "ios":
        boxes.append(screen.box._replace(bottom=round(screen.box.height * _IOS_STATUS_BAR)))
    return boxes + [element.box for element in screen.content if element.role == "field"]
