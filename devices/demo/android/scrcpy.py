"""scrcpy's server, in the protocol of whichever version it is launched as."""

import socket
import struct
import threading
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from devices.demo.android.scrcpy_control import Controller
from devices.demo.android.system import MODEL, System
from devices.demo.picture.film import film
from devices.demo.wire import hang_up, is_open

if TYPE_CHECKING:
    from devices.demo.picture.encoder import Encoded


class Scrcpy:
    def __init__(self, system: System) -> None:
        self._system = system
        self.listening: dict[str, Server] = {}
        """By socket name."""

    def run(self, shell: socket.socket, jar: str, version: str, arguments: str) -> tuple[bytes, int]:
        """It lives until its shell or one of its sockets is hung up."""
        if self._system.files.pop(jar, None) is None:
            return b"Aborted\n", 134
        if "scrcpy" in self._system.device.faults.lacks:
            return b"[server] ERROR: Could not create default video encoder for h264\n", 1
        options = dict(word.partition("=")[::2] for word in arguments.split())
        if (options.get("tunnel_forward"), options.get("audio")) != ("true", "false"):
            return b"[server] ERROR: Connection refused\n", 1
        name = "scrcpy" + (f"_{options['scid']:0>8}" if "scid" in options else "")
        server = self.listening[name] = Server(self._system, shell, version, int(options.get("max_size", 0)))
        try:
            while not server.ended.is_set() and is_open(shell):
                pass
        finally:
            self.listening.pop(name, None)
            server.end()
        return b"", 0


class Server:
    def __init__(self, system: System, shell: socket.socket, version: str, longest_side: int) -> None:
        self.ended = threading.Event()
        self._device = system.device
        self._is_old = version.startswith("3.")
        self._longest_side = longest_side
        self._controller = Controller(system, shell)
        self._sockets: list[socket.socket] = []
        self._connected = threading.Event()

    def accept(self, connection: socket.socket) -> None:
        """The first socket is for video, and the second for control."""
        self._sockets.append(connection)
        is_video = len(self._sockets) == 1
        try:
            connection.sendall(b"OKAY\0" if is_video else b"OKAY")
            if is_video:
                self._connected.wait()
                self._stream(connection)
            else:
                self._connected.set()
                self._controller.serve(connection)
        finally:
            self.end()

    def end(self) -> None:
        self.ended.set()
        self._connected.set()
        for connection in self._sockets:
            hang_up(connection)

    def frames(self, video: socket.socket) -> Iterator["Encoded"]:
        from devices.demo.picture.encoder import Encoder

        encoder = None
        for shot in filter(None, film(self._device, video)):
            longest = min(filter(None, (self._longest_side, max(shot.theme.pixels))))
            size = shot.size_within(longest, longest, multiple=8)
            if encoder is None or encoder.size != size:
                encoder = Encoder(size)
            yield encoder.encode(self._device.camera.image(*shot, size))

    def _stream(self, video: socket.socket) -> None:
        video.sendall(MODEL.encode().ljust(64, b"\0") + b"h264")
        config_flag = 1 << (63 if self._is_old else 62)
        began = time.monotonic()
        for number, (size, config, frame) in enumerate(self.frames(video)):
            flags, before = round((time.monotonic() - began) * 1e6), b""
            if config:
                self._controller.video_size = size
                if not self._is_old:
                    before = struct.pack(">III", 1 << 31, *size)
                elif number == 0:
                    before = struct.pack(">II", *size)
                before += struct.pack(">QI", config_flag, len(config)) + config
                flags |= config_flag >> 1
            video.sendall(before + struct.pack(">QI", flags, len(frame)) + frame)
