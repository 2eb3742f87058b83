"""What every kind of feed has in common: one attempt to play it, and the ways in which that ends."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Protocol

from av import VideoFrame

from devices.video.frames import Size

MOST_FRAME_BYTES = 16 << 20
MOST_PIXELS = 6000 * 6000
LONGEST_SIDE = 1920
"""Asked of Android's encoders: as much as a laptop shows, and what nearly all of them can do."""
START_SECONDS = 10


class Unavailable(Exception):
    """This phone cannot give this feed. The message is a sentence for the user."""


class Broken(Exception):
    """The stream was cut or made no sense. Starting it again may well work."""


class Picture(NamedTuple):
    image: VideoFrame | bytes
    """Decoded video, or a JPEG or PNG that is decoded only if it is shown."""
    screen: Size
    arrived: float


class Attempt:
    """Ending it hangs up its sockets, which wakes their readers and ends their commands on the phone."""

    def __init__(self, show: Callable[[Picture], None]) -> None:
        self.show = show
        self.ended = threading.Event()
        self._sockets: list[socket.socket] = []
        self._threads: list[threading.Thread] = []

    def hold(self, stream: socket.socket) -> socket.socket:
        self._sockets.append(stream)
        if self.ended.is_set():
            raise Broken("it was stopped")
        return stream

    def alongside(self, work: Callable[[], None]) -> None:
        self._threads.append(thread := threading.Thread(target=work, name="tapdeck-video-aid", daemon=True))
        thread.start()

    def end(self) -> None:
        """Safe from any thread."""
        self.ended.set()
        for stream in self._sockets:
            with suppress(OSError):
                stream.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.end()
        for thread in self._threads:
            thread.join()
        for stream in self._sockets:
            stream.close()


class Source(Protocol):
    name: str

    def play(self, attempt: Attempt) -> None:
        """Shows pictures until the stream ends or fails."""


def read_exactly(stream: socket.socket, size: int) -> bytes:
    parts = []
    while size:
        if not (part := stream.recv(size)):
            raise Broken("the stream was cut")
        parts.append(part)
        size -= len(part)
    return b"".join(parts)
