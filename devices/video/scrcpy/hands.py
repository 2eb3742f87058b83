"""Input through scrcpy's control socket."""

import itertools
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from devices.android.automator import INPUT_REFUSED
from devices.android.driver import DOWN, MOVE, UP
from devices.errors import InputUnconfirmed, PhoneUnreachable
from devices.screen.geometry import Point
from devices.video.frames import Size
from devices.video.gestures import LiveKey, Touch
from devices.video.hands import ANDROID_KEYS, PASTE_SECONDS, has_keys
from devices.video.scrcpy import wire
from devices.video.source import Broken


class ScrcpyHands:
    is_live = True

    def __init__(
        self, control: socket.socket, restart: Callable[[], None], is_refused: Callable[[], bool]
    ) -> None:
        self.sizes: tuple[Size, Size] | None = None
        """Of the screen and of its video; None while they are changing."""
        self._control = control
        self._restart = restart
        self._is_refused = is_refused
        self._sequences = itertools.count(1)
        self._video = (1, 1)

    def shows(self, screen: Size) -> bool:
        sizes = self.sizes
        return sizes is not None and sizes[0] == screen

    def down(self, touch: Touch) -> None:
        self._touch(DOWN, touch)

    def move(self, touch: Touch) -> None:
        self._touch(MOVE, touch)

    def up(self, touch: Touch) -> None:
        self._touch(UP, touch)

    def abandon(self, touch: Touch) -> None:
        """Unlike lifting the finger, this presses nothing."""
        sizes = self.sizes
        self._send(wire.touch(wire.CANCEL, Point(0, 0), sizes[1] if sizes else self._video))

    def wheel(self, point: Point, screen: Size, right: float, up: float) -> None:
        self._send(wire.scroll(*self._in_video(point, screen), right, up))

    def key(self, key: LiveKey) -> None:
        self._send(wire.key_press(*ANDROID_KEYS[key]))

    def text(self, text: str) -> None:
        if has_keys(text) and len(text) <= wire.MOST_TEXT_BYTES:
            self._send(wire.text(text))
            return
        # The server skips characters that have no key, so these go by way of the clipboard.
        before = self._set_clipboard(text, first=wire.get_clipboard(after_copy_key=False), paste=True)
        try:
            # Copy is the one key that the server waits for, so the paste before it has been handled too.
            self._set_clipboard(text, first=wire.get_clipboard(after_copy_key=True))
            time.sleep(PASTE_SECONDS)
        finally:
            self._set_clipboard(before)

    def _touch(self, action: int, touch: Touch) -> None:
        self._send(wire.touch(action, *self._in_video(touch.points[-1], touch.screen)))

    def _in_video(self, point: Point, screen: Size) -> tuple[Point, Size]:
        # With an old size, the server drops the event itself.
        if (sizes := self.sizes) and sizes[0] == screen:
            self._video = sizes[1]
        scaled = (
            min(round(at * to / of), to - 1) for at, of, to in zip(point, screen, self._video, strict=True)
        )
        return Point(*scaled), self._video

    def _set_clipboard(self, text: str, first: bytes = b"", paste: bool = False) -> str:
        sequence = next(self._sequences)
        with self._connected():
            self._control.sendall(first + wire.set_clipboard(sequence, text, paste))
            return wire.read_until_acknowledged(self._control, sequence)

    def _send(self, message: bytes) -> None:
        with self._connected():
            self._control.sendall(message)
        # Input is never acknowledged; a refusal shows only in what the server printed for an earlier one.
        if self._is_refused():
            raise PhoneUnreachable(INPUT_REFUSED)

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except (OSError, Broken):
            # Half a message may have gone, and the server would misread all that follows.
            self._restart()
            raise InputUnconfirmed(
                "The link to the phone broke during the input; look at the screen before repeating it."
            ) from None
