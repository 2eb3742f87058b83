"""Pictures that are ready to paint, and the slot that holds the newest."""

import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from av import VideoFrame

Size = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: memoryview
    """Opaque blue, green, red, alpha. They never change, and live as long as the frame."""
    size: Size
    stride: int
    """Bytes from one row to the next."""
    screen: Size
    """The phone's screen in the pixels of its trees and inputs, turned as this frame shows it."""
    arrived: float
    """When its last byte was read, by `time.monotonic`."""
    number: int
    """Counts the feed's pictures from 1, so a gap is pictures that were dropped."""
    whole: "VideoFrame | bytes"
    """The picture as it came, before it was made to fit."""


class FrameSlot:
    """Holds only the newest frame, and wakes its reader only if that has taken the one before."""

    def __init__(self, wake: Callable[[], object]) -> None:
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


def turned_like(screen: Size, picture: Size) -> Size:
    """A screen's size and its picture are asked for apart, and the phone may turn in between."""
    width, height = screen
    return (height, width) if (width - height) * (picture[0] - picture[1]) < 0 else screen


def fitted(size: Size, room: Size) -> Size:
    """The largest size of the same shape that fits, and is no larger than it was."""
    factor = min(1, room[0] / size[0], room[1] / size[1])
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))
