"""Scales and converts the newest picture on its own thread, while the next is being decoded."""

import threading
from contextlib import suppress

from av import FFmpegError
from av.video.reformatter import VideoReformatter

from devices.video import stills
from devices.video.frames import Frame, FrameSlot, Size, fitted
from devices.video.source import LONGEST_SIDE, Broken, Picture


class Converter:
    def __init__(self, slot: FrameSlot) -> None:
        self._slot = slot
        self._room = (LONGEST_SIDE, LONGEST_SIDE)
        self._newest: tuple[Picture, int] | None = None
        self._due = threading.Event()
        self._is_closed = False
        self._scaler, self._colourer = VideoReformatter(), VideoReformatter()
        self._thread = threading.Thread(target=self._work, name="tapdeck-video-convert", daemon=True)
        self._thread.start()

    def offer(self, picture: Picture) -> None:
        self._newest = picture, self._newest[1] + 1 if self._newest else 1
        self._due.set()

    def fit(self, room: Size) -> None:
        if room != self._room:
            self._room = room
            self._due.set()

    def close(self) -> None:
        self._is_closed = True
        self._due.set()
        self._thread.join()
        # One frame keeps all of its decoder's buffers, until the collector finds this object.
        self._newest = self._slot.newest = None

    def _work(self) -> None:
        while self._due.wait():
            self._due.clear()
            if self._is_closed:
                return
            if self._newest:
                # Each still stands alone, so the next one replaces a garbled one.
                with suppress(Broken, FFmpegError):
                    self._slot.put(self._converted(*self._newest))

    def _converted(self, picture: Picture, number: int) -> Frame:
        image, room = picture.image, self._room
        if isinstance(image, bytes):
            image = stills.decoded(image, room)
        size = fitted((image.width, image.height), room)
        # FFmpeg has fast code for each of these alone, but not for both at once.
        scaled = self._scaler.reformat(image, *size, interpolation="AREA", threads=1)
        [plane] = self._colourer.reformat(scaled, format="bgra", threads=1).planes
        return Frame(
            memoryview(plane), size, plane.line_size, picture.screen, picture.arrived, number, picture.image
        )
