"""uiautomator2's server on the phone: starting it, calling it and stopping it.

The library's own call repeats input after an error, ignores its time limit and logs what is typed,
so requests are made here.
"""

import hashlib
import json
import socket
import threading
import time
from contextlib import suppress
from http.client import HTTPConnection
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from devices.android.adb import AdbPhone, NotListening, hang_up
from devices.errors import CaptureFailed, InputUnconfirmed, PhoneUnreachable, StepFailed
from devices.exchange import NoReply, exchange

_PORT = 9008
_JAR = "/data/local/tmp/u2.jar"
_LAUNCH = f"CLASSPATH={_JAR} app_process / com.wetest.uia2.Main -p {_PORT}"
_LAUNCH_SECONDS = 30
_STOP_SECONDS = 1
# The server looks twice a second whether it should exit, and holds UiAutomation until it does.
_EXIT_SECONDS = 0.6
_KEPT_OUTPUT_BYTES = 1 << 16
# The server's gzip leaks memory.
_HEADERS = {"Content-Type": "application/json", "Accept-Encoding": ""}
_DEAD = ("UiAutomation not connected", "DeadObjectException", "DeadSystem")

INPUT_REFUSED = (
    "The phone refuses input over USB; in its Developer options, turn on "
    "“USB debugging (Security settings)” or “Disable permission monitoring”."
)


class _Raised(NoReply):
    """The server answered with a Java exception. Only its class is shown: the rest may quote typed text."""

    def __init__(self, error: Any) -> None:
        self._detail = str(error)
        name = error.get("message") if isinstance(error, dict) else None
        super().__init__(str(name or "an error").split(":")[0].rpartition(".")[2][:80])

    def mentions(self, *phrases: str) -> bool:
        return any(phrase in self._detail for phrase in phrases)


class _Process:
    """The launched server, which lives for as long as its output stream is open and read."""

    def __init__(self, stream: socket.socket) -> None:
        self.output = b""
        self.ended = threading.Event()
        self._stream = stream
        stream.settimeout(None)
        threading.Thread(target=self._drain, name="uiautomator2 output", daemon=True).start()

    def end(self) -> None:
        hang_up(self._stream)

    def _drain(self) -> None:
        with suppress(OSError):
            while chunk := self._stream.recv(4096):
                if len(self.output) < _KEPT_OUTPUT_BYTES:
                    self.output += chunk
        self.ended.set()


class Automator:
    def __init__(self, phone: AdbPhone) -> None:
        self._phone = phone
        self._lock = threading.Lock()
        self._process: _Process | None = None
        self._broken = False
        self._closed = False

    def start(self) -> None:
        """Makes sure that a working server runs. One that somebody else started is used as it is."""
        with self._lock:
            if self._closed:
                raise PhoneUnreachable(f"The connection to {self._phone.serial} is closed; connect again.")
            if self._broken:
                self._stop()
                time.sleep(_EXIT_SECONDS)
                self._broken = False
            if not self._answers():
                try:
                    self._launch()
                except BaseException:
                    self._end_process()
                    raise

    def read(self, method: str, *params: Any) -> Any:
        """A call that changes nothing, so it gets a second try, on a new server if need be."""
        try:
            try:
                return self._call(method, params)
            except NoReply as error:
                if isinstance(error.__cause__, TimeoutError):
                    raise
            return self._call(method, params)
        except NoReply as error:
            raise CaptureFailed(f"The phone could not be read ({error}); try again.") from None

    def send(self, method: str, *params: Any, lasting: float = 0) -> Any:
        """An input. Once its first byte is out, it is never sent again."""
        try:
            return self._call(method, params, lasting)
        except NoReply as error:
            if isinstance(error, _Raised) and error.mentions("INJECT_EVENTS"):
                raise PhoneUnreachable(INPUT_REFUSED) from None
            if isinstance(error, _Raised) and error.mentions("UiObjectNotFoundException"):
                raise StepFailed("The field lost the focus before anything was typed; try again.") from None
            raise InputUnconfirmed(
                f"The phone did not confirm the input ({error}); look at the screen before repeating it."
            ) from None

    def close(self) -> None:
        self._closed = True
        with self._lock:
            if self._process and not self._process.ended.is_set():
                self._stop()
            self._end_process()

    def _call(self, method: str, params: tuple[Any, ...], lasting: float = 0) -> Any:
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        body = _exchange(self._tunnel(self._phone.seconds + lasting), "/jsonrpc/0", request.encode())
        try:
            reply = json.loads(body)
            if "error" not in reply:
                return reply["result"]
            raised = _Raised(reply["error"])
        except (ValueError, LookupError, TypeError) as error:
            raise NoReply("its answer was garbled") from error
        if raised.mentions(*_DEAD):
            self._broken = True
        raise raised

    def _tunnel(self, seconds: float) -> socket.socket:
        """Nothing has been sent yet, so a dead server may be replaced even for an input."""
        if not (self._broken or self._closed):
            with suppress(NotListening):
                return self._phone.tunnel(_PORT, seconds)
        self.start()
        try:
            return self._phone.tunnel(_PORT, seconds)
        except NotListening:
            raise self._will_not_start() from None

    def _answers(self) -> bool:
        try:
            return _exchange(self._phone.tunnel(_PORT, self._phone.seconds), "/ping") == b"pong"
        except (NotListening, NoReply):
            return False

    def _launch(self) -> None:
        self._end_process()
        try:
            self._install()
            process = self._process = _Process(self._phone.start(_LAUNCH))
        except NoReply:
            raise self._will_not_start() from None
        began = time.monotonic()
        while True:
            # Read first: a process that has ended has also said why.
            ended = process.ended.is_set()
            if b"already registered" in process.output:
                raise PhoneUnreachable(
                    f"Another automation tool is using {self._phone.serial}; "
                    "stop Appium, Maestro or `uiautomator` there, or restart the phone."
                )
            if self._answers():
                return
            waited = time.monotonic() - began
            if ended or self._closed or waited > _LAUNCH_SECONDS:
                raise self._will_not_start()
            process.ended.wait(min(0.05, 0.002 + waited / 4))

    def _install(self) -> None:
        jar = _bundled_jar()
        digest = hashlib.md5(jar, usedforsecurity=False).hexdigest()
        if digest not in self._phone.shell(["toybox", "md5sum", _JAR]):
            self._phone.push(jar, _JAR)

    def _stop(self) -> None:
        with suppress(NotListening, NoReply, PhoneUnreachable):
            _exchange(self._phone.tunnel(_PORT, _STOP_SECONDS), "/stop")
        self._end_process()

    def _end_process(self) -> None:
        if self._process:
            self._process.end()
            self._process = None

    def _will_not_start(self) -> PhoneUnreachable:
        return PhoneUnreachable(
            f"The uiautomator2 server does not start on {self._phone.serial}; unlock or restart the phone."
        )


def _exchange(tunnel: socket.socket, path: str, body: bytes | None = None) -> bytes:
    http = HTTPConnection("localhost", _PORT)
    http.sock = tunnel
    status, content = exchange(http, "POST" if body else "GET", path, body, _HEADERS)
    if status != 200:
        raise NoReply(f"it answered with HTTP {status}")
    return content


def _bundled_jar() -> bytes:
    # Found without importing the package, which would delay the first input.
    spec = find_spec("uiautomator2")
    if spec and spec.origin:
        with suppress(OSError):
            return (Path(spec.origin).parent / "assets" / "u2.jar").read_bytes()
    raise PhoneUnreachable("The uiautomator2 package lacks its u2.jar; install Tapdeck again.")
