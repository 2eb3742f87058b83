"""The feed that every phone has: screenshots, taken less often while nothing changes."""

import threading
import time

from devices.driver import Driver
from devices.video.source import Attempt, Picture
from devices.video.stills import size_of

_FASTEST_GAP, _SLOWEST_GAP = 1 / 30, 0.6


class Screenshots:
    name = "Screenshots"

    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self.is_stepping = False
        self.nudge = threading.Event()
        """Set when the picture is likely to change."""

    def play(self, attempt: Attempt) -> None:
        shown, gap = b"", _FASTEST_GAP
        while True:
            self.nudge.clear()
            if attempt.ended.is_set():
                return
            began, gap = time.monotonic(), min(_SLOWEST_GAP, gap * 1.4)
            if (content := self._driver.picture()) != shown:
                attempt.show(Picture(content, size_of(content), time.monotonic()))
                shown, gap = content, _FASTEST_GAP
            spent = time.monotonic() - began
            # A running step gets at least two thirds of the phone's time.
            rest = max(2 * spent, 3 * _FASTEST_GAP) if self.is_stepping else max(gap - spent, spent / 4)
            if self.nudge.wait(rest):
                gap = _FASTEST_GAP
