"""Where the mirror's pictures come from."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from devices.driver import Driver
from devices.errors import CaptureFailed, TapdeckError
from studio.window.pictures import decoded

_FASTEST_GAP, _SLOWEST_GAP = 1 / 30, 0.6
_FAILURES_TO_TELL = 5


@dataclass(frozen=True, eq=False)
class Frame:
    image: QImage
    """No larger than the mirror."""
    phone_size: QSize


class FrameSlot:
    """Holds only the newest frame, and wakes its reader only if that has taken the one before."""

    def __init__(self, wake: Callable[[], None]) -> None:
        self.newest: Frame | None = None
        self._wake = wake
        self._is_unread = False
        self._lock = threading.Lock()
        self._times: deque[float] = deque(maxlen=240)

    @property
    def rate(self) -> int:
        """Frames in the last second."""
        since = time.monotonic() - 1
        with self._lock:
            return sum(at > since for at in self._times)

    def put(self, frame: Frame) -> None:
        with self._lock:
            self.newest, was_unread, self._is_unread = frame, self._is_unread, True
            self._times.append(time.monotonic())
        if not was_unread:
            self._wake()

    def take(self) -> Frame | None:
        with self._lock:
            self._is_unread = False
            return self.newest


class Feed(Protocol):
    """Puts a frame in its slot whenever the picture changes. Every method returns at once."""

    name: str

    def fit(self, room: QSize) -> None:
        """The largest picture that is of use."""

    def give_way(self, is_stepping: bool) -> None:
        """A step has begun or ended: it needs the phone, and the picture is likely to change."""

    def close(self) -> None: ...


class ScreenshotFeed:
    name = "Screenshots"

    def __init__(
        self, driver: Driver, slot: FrameSlot, room: QSize, on_trouble: Callable[[TapdeckError], None]
    ) -> None:
        self._driver, self._slot, self._room, self._on_trouble = driver, slot, room, on_trouble
        self._is_stepping = self._is_closed = False
        self._nudge = threading.Event()
        threading.Thread(target=self._poll, name="tapdeck-feed", daemon=True).start()

    def fit(self, room: QSize) -> None:
        self._room = room
        self._nudge.set()

    def give_way(self, is_stepping: bool) -> None:
        self._is_stepping = is_stepping
        self._nudge.set()

    def close(self) -> None:
        self._is_closed = True
        self._nudge.set()

    def _poll(self) -> None:
        shown: tuple[bytes, QSize] | None = None
        gap, failures = _FASTEST_GAP, 0
        while not self._is_closed:
            self._nudge.clear()
            began, gap = time.monotonic(), min(_SLOWEST_GAP, gap * 1.4)
            try:
                if (current := (self._driver.picture(), self._room)) != shown:
                    self._slot.put(Frame(*decoded(*current)))
                    shown, gap = current, _FASTEST_GAP
                failures = 0
            except CaptureFailed as failure:
                failures += 1
                # An app may forbid screenshots, and an old picture must not pass for the present.
                if failures == _FAILURES_TO_TELL:
                    shown = None
                    self._on_trouble(failure)
            except TapdeckError as error:
                self._on_trouble(error)
                return
            spent = time.monotonic() - began
            # A running step gets at least two thirds of the phone's time.
            rest = max(2 * spent, 3 * _FASTEST_GAP) if self._is_stepping else max(gap - spent, spent / 4)
            if self._nudge.wait(rest):
                gap = _FASTEST_GAP
