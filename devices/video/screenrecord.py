"""Android's own `screenrecord`: bare H.264, with no framing and no word of rotation."""

import socket
import threading
import time
from contextlib import suppress
from functools import partial

from devices.android.driver import AndroidDriver
from devices.android.settings import Display
from devices.errors import CaptureFailed, PhoneUnreachable
from devices.screen.text import quoted
from devices.video.frames import fitted
from devices.video.h264 import START_CODES, Decoder
from devices.video.source import LONGEST_SIDE, START_SECONDS, Attempt, Broken, Picture, Unavailable

_CHUNK_BYTES = 1 << 18
_MOST_TEXT_BYTES = 4096
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.012, 0.4
_LOOK_SECONDS = 0.3


class Screenrecord:
    name = "screenrecord"

    def __init__(self, driver: AndroidDriver) -> None:
        self._driver = driver
        self._pause = _SHORTEST_PAUSE
        """Silence for this long is taken as the end of a frame."""

    def play(self, attempt: Attempt) -> None:
        """Returns at its three-minute limit and when the phone turns, to be started again."""
        display = self._driver.settings.display()
        screen = display.width, display.height
        # Some encoders take only multiples of 8.
        width, height = (max(8, round(side / 8) * 8) for side in fitted(screen, (LONGEST_SIDE, LONGEST_SIDE)))
        command = f"screenrecord --output-format=h264 --size {width}x{height} --bit-rate 8M -"
        stream = attempt.hold(self._driver.phone.start(command, binary=True))
        content: bytes | None = _first_video(stream)
        changed = threading.Event()
        attempt.alongside(partial(self._watch, attempt, display, changed))
        decoder, arrived, is_flushed = Decoder(), 0.0, False
        while content != b"":
            try:
                if content is None:
                    is_flushed = True
                    frames = decoder.flush()
                elif is_flushed and not content.startswith(START_CODES):
                    raise Broken("the video was garbled")
                else:
                    is_flushed, arrived = False, time.monotonic()
                    frames = decoder.stream(content)
            except Broken:
                if is_flushed:
                    # The link may have paused in the middle of a frame, as Wi-Fi does.
                    self._pause = min(self._pause * 3, _LONGEST_PAUSE)
                raise
            if frames:
                attempt.show(Picture(frames[-1], screen, arrived))
                changed.set()
            stream.settimeout(None if is_flushed else self._pause)
            try:
                content = stream.recv(_CHUNK_BYTES)
            except TimeoutError:
                content = None

    def _watch(self, attempt: Attempt, display: Display, changed: threading.Event) -> None:
        """Turning changes the picture, so a still screen needs no look."""
        with suppress(PhoneUnreachable):
            while not attempt.ended.wait(_LOOK_SECONDS):
                if changed.is_set():
                    changed.clear()
                    try:
                        if self._driver.settings.display() != display:
                            break
                    except CaptureFailed:
                        changed.set()
        attempt.end()


def _first_video(stream: socket.socket) -> bytes:
    """Warnings and errors come in the same stream, before any video."""
    stream.settimeout(START_SECONDS)
    head = b""
    while len(head) < _MOST_TEXT_BYTES and (chunk := stream.recv(_CHUNK_BYTES)):
        head += chunk
        if (start := head.find(START_CODES[0])) >= 0:
            return head[start:]
    if not head:
        raise Broken("it sent no video")
    raise Unavailable(f"The phone's screenrecord said {quoted(head.decode(errors='replace').strip(), 160)}.")
