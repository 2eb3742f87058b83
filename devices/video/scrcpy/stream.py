"""Starts scrcpy's server on the phone, and reads its video."""

import re
import secrets
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from devices.android.adb import NotListening
from devices.android.driver import AndroidDriver
from devices.errors import PhoneUnreachable
from devices.exchange import NoReply
from devices.screen.text import quoted
from devices.video.frames import turned_like
from devices.video.h264 import Decoder
from devices.video.scrcpy import wire
from devices.video.scrcpy.hands import ScrcpyHands
from devices.video.scrcpy.jar import Jar
from devices.video.source import (
    LONGEST_SIDE,
    START_SECONDS,
    Attempt,
    Broken,
    Picture,
    Unavailable,
    read_exactly,
)

_OPTIONS = f"tunnel_forward=true audio=false max_size={LONGEST_SIDE} max_fps=60 clipboard_autosync=false"
_KEPT_OUTPUT_BYTES = 4096


class _Output:
    """What the server prints. It lives for as long as this is open and read."""

    def __init__(self, stream: socket.socket) -> None:
        self.latest = b""
        self.ended = threading.Event()
        self._stream = stream

    def drain(self) -> None:
        with suppress(OSError):
            self._stream.settimeout(None)
            while chunk := self._stream.recv(_KEPT_OUTPUT_BYTES):
                self.latest = (self.latest + chunk)[-_KEPT_OUTPUT_BYTES:]
        self.ended.set()

    def failure(self) -> Exception:
        said = self.latest.decode(errors="replace").strip()
        if not said:
            return Broken("its server did not start")
        error = re.search("ERROR: (.*)", said)
        return Unavailable(f"scrcpy's server did not start: {quoted(error[1] if error else said, 160)}.")


class Scrcpy:
    name = "scrcpy"

    def __init__(self, driver: AndroidDriver, find_jar: Callable[[], Jar]) -> None:
        self._driver = driver
        self._find_jar = find_jar
        self.hands: ScrcpyHands | None = None
        """Set while it plays."""

    def play(self, attempt: Attempt) -> None:
        # Asked first, so that an absent phone is not taken for a server that will not start.
        self._driver.settings.display()
        jar, id = self._find_jar(), f"{secrets.randbits(31):08x}"
        # Each server deletes its own jar as it starts, so two must not share one.
        path = f"/data/local/tmp/tapdeck-scrcpy-{id}.jar"
        try:
            try:
                self._driver.phone.push(jar.content, path)
            except PhoneUnreachable:
                raise Broken("its server could not be copied to the phone") from None
            launch = f"CLASSPATH={path} app_process / com.genymobile.scrcpy.Server {jar.version} scid={id}"
            output = _Output(attempt.hold(self._driver.phone.start(f"{launch} {_OPTIONS}")))
            attempt.alongside(output.drain)
            video = self._connect(attempt, f"scrcpy_{id}", output)
        except BaseException:
            with suppress(NoReply, PhoneUnreachable):
                self._driver.phone.shell(["rm", "-f", path])
            raise
        # The server sends nothing more until this one is open too.
        control = attempt.hold(self._driver.phone.tunnel(f"scrcpy_{id}", START_SECONDS))
        wire.read_greeting(video, jar.major)
        self.hands = hands = ScrcpyHands(control, attempt.end, lambda: b"INJECT_EVENTS" in output.latest)
        try:
            self._show(attempt, video, jar.major, hands)
        finally:
            self.hands = None

    def _connect(self, attempt: Attempt, name: str, output: _Output) -> socket.socket:
        began = time.monotonic()
        while (waited := time.monotonic() - began) < START_SECONDS:
            with suppress(NotListening):
                video = attempt.hold(self._driver.phone.tunnel(name, START_SECONDS))
                read_exactly(video, 1)
                return video
            if output.ended.wait(min(0.05, 0.002 + waited / 4)):
                break
        raise output.failure()

    def _show(self, attempt: Attempt, video: socket.socket, major: int, hands: ScrcpyHands) -> None:
        decoder, config, screen = Decoder(), b"", None
        for packet in wire.read_packets(video, major):
            arrived = time.monotonic()
            if packet.is_config:
                # The encoder starts anew whenever the screen turns or changes size.
                decoder, config, hands.sizes = Decoder(), packet.content, None
                screen = self._driver.settings.display()[:2]
                continue
            if screen is None:
                raise Broken("the video was garbled")
            for frame in decoder.frame(config + packet.content):
                size = packet.size or (frame.width, frame.height)
                screen = turned_like(screen, size)
                hands.sizes = screen, size
                attempt.show(Picture(frame, screen, arrived))
                # From now on, silence is a still screen.
                video.settimeout(None)
            config = b""
