"""The control socket of scrcpy's server."""

import socket
import struct
from collections.abc import Callable
from typing import Any

from devices.demo.android.system import INJECTION_REFUSED, KEY_NAMES, System
from devices.demo.inputs import Point, Press
from devices.demo.wire import read_exactly

_MOST_TEXT_BYTES = 1 << 18


class Controller:
    def __init__(self, system: System, shell: socket.socket) -> None:
        self.video_size = (0, 0)
        self._system = system
        self._device = system.device
        self._inputs = system.device.inputs
        self._shell = shell
        self._finger: Press | None = None

    def serve(self, connection: socket.socket) -> None:
        def fields(layout: str) -> tuple[Any, ...]:
            return struct.unpack(layout, read_exactly(connection, struct.calcsize(layout)))

        def text() -> str:
            if (length := fields(">I")[0]) > _MOST_TEXT_BYTES:
                raise ConnectionAbortedError
            return read_exactly(connection, length).decode(errors="replace")

        while True:
            match fields("B")[0]:
                case 0:
                    action, code, _, _ = fields(">BIII")
                    if action == 1:
                        self._inject(self._inputs.key, KEY_NAMES.get(code, ""))
                case 1:
                    # Characters that the key map lacks are skipped.
                    self._inject(self._inputs.type, "".join(filter(str.isascii, text())))
                case 2:
                    action, _, *position = fields(">BqiiHHHII")[:6]
                    if point := self._on_screen(*position):
                        self._inject(self._touch, action, point)
                case 3:
                    *position, _, up, _ = fields(">iiHHhhI")
                    if point := self._on_screen(*position):
                        self._inject(self._inputs.wheel, point, up / 0x8000 * 16)
                case 8:
                    fields("B")
                    if self._system.clipboard is not None:
                        content = self._system.clipboard.encode(errors="replace")
                        connection.sendall(struct.pack(">BI", 0, len(content)) + content)
                case 9:
                    sequence, paste = fields(">QB")
                    self._system.clipboard = text()
                    if paste:
                        self._inject(self._inputs.type, self._system.clipboard)
                    if sequence:
                        connection.sendall(struct.pack(">BQ", 1, sequence))
                case _:
                    return

    def _inject(self, effect: Callable[..., object], *arguments: object) -> None:
        if self._device.faults.refuse_input:
            self._shell.sendall(f"[server] ERROR: {INJECTION_REFUSED}\n".encode())
        else:
            effect(*arguments)

    def _on_screen(self, x: int, y: int, width: int, height: int) -> Point | None:
        """An event for another size of video is dropped without a word."""
        if (width, height) != self.video_size or not width:
            return None
        across, down = self._device.phone.theme.pixels
        return x * across // width, y * down // height

    def _touch(self, action: int, point: Point) -> None:
        finger = self._finger
        if action == 0:
            self._finger = self._inputs.down(point)
        elif finger and not finger.lifted:
            if action == 3:
                self._inputs.cancel(finger)
            else:
                (self._inputs.up if action == 1 else self._inputs.move)(finger, point)
