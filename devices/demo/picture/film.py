"""The screen as it changes, for the video servers."""

import random
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from devices.demo.device import Device
from devices.demo.ui.shapes import Frame
from devices.demo.ui.theme import Theme
from devices.demo.wire import is_open

_FRAME_SECONDS = 1 / 30
_STILL_SECONDS = 0.25
_LIVELY_SECONDS = 0.5
_GARBAGE = random.Random(0).randbytes(3000)


class Shot(NamedTuple):
    frame: Frame
    theme: Theme

    def size_within(self, width: int, height: int, multiple: int = 1) -> tuple[int, int]:
        across, down = self.theme.pixels
        factor = min(width / across, height / down)
        across, down = (max(round(side * factor / multiple), 1) * multiple for side in (across, down))
        return across, down


def film(device: Device, connection: socket.socket) -> Iterator[Shot | None]:
    """On each tick, the screen if it changed. Ends when the client hangs up; video faults strike here."""
    shown, touched = None, None
    looked = stirred = 0.0
    while True:
        began, shot = time.monotonic(), None
        _misbehave(device, connection)
        press = device.inputs.press
        if touched != (touched := (len(device.inputs.record), press and (press.started, press.last))):
            stirred = began
        # Laying the screen out is the cost, so a still one is looked at less often.
        if began < stirred + _LIVELY_SECONDS or began > looked + _STILL_SECONDS:
            with device.phone.awake():
                shot, looked = Shot(device.camera.frame(), device.phone.theme), began
        if shot and shot != shown:
            shown, stirred = shot, began
            yield shot
        else:
            yield None
        if not is_open(connection, max(0, began + _FRAME_SECONDS - time.monotonic())):
            return


def _misbehave(device: Device, connection: socket.socket) -> None:
    with suppress(IndexError):
        if device.faults.video.popleft() == "cut":
            raise ConnectionAbortedError
        connection.sendall(_GARBAGE)
