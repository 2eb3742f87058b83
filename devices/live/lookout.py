"""Reading the tree while no step does: at once around a gesture, and seldom while nothing moves."""

import math
import threading
import time
from collections.abc import Callable

from devices.errors import TapdeckError
from devices.live.camera import VideoWatcher
from devices.live.glance import Glance
from devices.live.history import Capture
from devices.screen.outline import outline_of
from devices.session.record import Record

_KEPT = 24
_MOST_ELEMENTS, _FEWEST_TREES = 15_000, 4
_LEAST_GAP, _LONGEST_GAP_IN_MOTION = 0.08, 0.6
_IDLE_GAP = 2.5


class Lookout:
    """Has no thread of its own: its owner calls `look` whenever `wait` says so."""

    def __init__(self, watcher: VideoWatcher, record: Record) -> None:
        self.captures: tuple[Capture, ...] = ()
        """Oldest first. Any thread may read it."""
        self.failures = 0
        self.is_paused = False
        self._watcher, self._record = watcher, record
        self._changed = threading.Condition()
        self._hurried = threading.Event()
        self._gap, self._looked = _LEAST_GAP, -math.inf
        self._glance: Glance | None = None

    @property
    def seconds(self) -> float:
        """How long the last tree took."""
        return self.captures[-1].answered - self.captures[-1].asked if self.captures else 0

    def hurry(self) -> None:
        self._hurried.set()

    def hold_until(self, is_enough: Callable[[], object], most_seconds: float) -> None:
        """On another thread: have trees read, one after the other, until that holds."""
        deadline = time.monotonic() + most_seconds
        while not self._watcher.stopping.is_set():
            known = self.captures
            if is_enough() or time.monotonic() >= deadline:
                return
            self.hurry()
            with self._changed:
                if self.captures is known:
                    self._changed.wait(deadline - time.monotonic())

    def has_looked_since(self, moment: float) -> bool:
        return bool(self.captures) and self.captures[-1].asked >= moment

    def wait(self, is_eager: bool) -> bool:
        """Wait a moment, and tell whether a tree is due."""
        is_hurried = self._hurried.wait(_LEAST_GAP)
        self._hurried.clear()
        if self.is_paused or is_hurried or is_eager:
            return not self.is_paused
        last, newest = self.captures[-1] if self.captures else None, self._watcher.newest
        is_current = (
            last is not None
            and last.is_still
            and (newest is None or any(glance.number == newest.number for glance in last.glances[:1]))
        )
        # The phone gets at least half of its time for itself.
        return time.monotonic() - self._looked >= max(_IDLE_GAP if is_current else self._gap, self.seconds)

    def look(self) -> Capture | None:
        last, first = self.captures[-1] if self.captures else None, self._glance_now()
        try:
            look = self._watcher.look()
        except TapdeckError:
            # It is for the feed to say that the phone is gone.
            self.failures, self._gap = self.failures + 1, _LONGEST_GAP_IN_MOTION
            return None
        finally:
            self._looked = time.monotonic()
        second = self._glance_now()
        if last is not None and last.screen.source == look.screen.source:
            # A video or a spinner moves the picture over a tree that holds still.
            look.screen, self._gap = last.screen, min(_LONGEST_GAP_IN_MOTION, self._gap * 1.3)
        else:
            self._gap = _LEAST_GAP
        outline_of(look.screen)  # Cached, so that a click is spared the work.
        glances = (first, second) if first and second else ()
        app = self._record.app_on(look, is_current=True)
        capture = Capture(look, self._watcher.asked, glances, app, self._watcher.is_still(look))
        with self._changed:
            self.captures = _newest((*self.captures[1 - _KEPT :], capture))
            self._changed.notify_all()
        return capture

    def _glance_now(self) -> Glance | None:
        if (frame := self._watcher.newest) is None:
            return None
        if self._glance is None or self._glance.number != frame.number:
            self._glance = Glance(frame)
        return self._glance


def _newest(captures: tuple[Capture, ...]) -> tuple[Capture, ...]:
    """As many as memory allows. Those of a page that held still share one tree."""
    sizes: dict[int, int] = {}
    for index, capture in reversed(list(enumerate(captures))):
        sizes[id(capture.screen)] = len(capture.screen.elements)
        if len(sizes) > _FEWEST_TREES and sum(sizes.values()) > _MOST_ELEMENTS:
            return captures[index + 1 :]
    return captures
