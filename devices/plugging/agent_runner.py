"""Building WebDriverAgent, and running it on a booted simulator."""

import atexit
import os
import re
import shutil
import socket
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue
from time import monotonic
from typing import IO

from devices.errors import PhoneUnreachable, Stopped
from devices.plugging.simulators import booted_simulators, simctl
from devices.screen.text import quoted

PROJECT_VARIABLE = "TAPDECK_WDA_PROJECT"
_PROJECT = "WebDriverAgent.xcodeproj"
_IN_APPIUM = (
    "node_modules/appium-xcuitest-driver/node_modules/appium-webdriveragent",
    "node_modules/appium-webdriveragent",
)
_GLOBAL_APPIUM = ("/opt/homebrew/lib/node_modules/appium", "/usr/local/lib/node_modules/appium")
_RUNNER_APP = "com.facebook.WebDriverAgentRunner.xctrunner"
_HOST = "127.0.0.1"
_EXIT_SECONDS = 3
_LONGEST_LINE = 1 << 16
_READY = re.compile(r"ServerURLHere->http://\S+?:(\d{1,5})\b")
_STAGES = {
    "Compiling WebDriverAgent; the first build takes a few minutes…": re.compile(r"^(Compile|SwiftCompile)"),
    "Installing WebDriverAgent on the simulator…": re.compile(r"BUILD SUCCEEDED"),
    "Starting WebDriverAgent…": re.compile(r"^Test Suite .* started"),
}


def find_project() -> Path:
    if chosen := os.environ.get(PROJECT_VARIABLE, "").strip():
        path = Path(chosen).expanduser()
        places = [path.parent if path.name == _PROJECT else path]
        problem = f"{PROJECT_VARIABLE} does not lead to {_PROJECT}; correct it or unset it."
    else:
        appium = (os.environ.get("APPIUM_HOME") or Path.home() / ".appium", *_GLOBAL_APPIUM)
        places = [Path.home() / "WebDriverAgent", *(Path(a, part) for a in appium for part in _IN_APPIUM)]
        problem = (
            "WebDriverAgent's project is not on this Mac; run `git clone "
            f"https://github.com/appium/WebDriverAgent ~/WebDriverAgent`, or set {PROJECT_VARIABLE}."
        )
    for place in places:
        if (place / _PROJECT).is_dir():
            return (place / _PROJECT).absolute()
    raise PhoneUnreachable(problem)


class AgentRunner:
    """One run of WebDriverAgent, which lasts until `close` or until this program exits."""

    def __init__(self, udid: str, timeout: float = 900) -> None:
        self._udid = udid
        self._timeout = timeout
        self._lock = threading.Lock()
        self._closed = False
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: Queue[str | None] = Queue()
        self._serving = False

    def start(self, on_progress: Callable[[str], None] = lambda _: None) -> str:
        """Blocks until it serves, and returns its URL. Raises `Stopped` if it is closed meanwhile."""
        try:
            port, video_port = _free_ports()
            self._launch(port, video_port)
            on_progress("Building WebDriverAgent…")
            return f"{self._await_url(on_progress)}?mjpeg={video_port}"
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Safe from any thread. It may take a few seconds."""
        with self._lock:
            self._closed = True
            self._lines.put(None)
            process, self._process = self._process, None
            if process is None:
                return
            process.terminate()
            try:
                process.wait(_EXIT_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
            # The runner is the simulator's process, not xcodebuild's, and can outlive it.
            simctl("terminate", self._udid, _RUNNER_APP)
            atexit.unregister(self.close)

    def _launch(self, port: int, video_port: int) -> None:
        if self._udid not in (simulator.serial for simulator in booted_simulators()):
            raise PhoneUnreachable(
                "That simulator is not booted; open it in the Simulator app and try again."
            )
        project = find_project()
        command = [shutil.which("xcodebuild") or "xcodebuild", "build-for-testing", "test-without-building"]
        command += ["-project", str(project), "-scheme", "WebDriverAgentRunner"]
        command += ["-destination", f"id={self._udid}"]
        variables = {
            "USE_IP": _HOST,
            "USE_PORT": str(port),
            "MJPEG_SERVER_PORT": str(video_port),
            # Else xcodebuild holds back what it writes to a pipe.
            "NSUnbufferedIO": "YES",
        }
        with self._lock:
            if self._closed:
                raise Stopped
            try:
                self._process = subprocess.Popen(
                    command,
                    env=os.environ | variables,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                )
            except OSError:
                raise PhoneUnreachable("xcodebuild does not run; install Xcode and open it once.") from None
            atexit.register(self.close)
            output = self._process.stdout
        threading.Thread(target=self._drain, args=(output,), name="xcodebuild output", daemon=True).start()

    def _drain(self, output: IO[bytes]) -> None:
        """Reads to the end, since xcodebuild would stall on a full pipe."""
        with output:
            while line := output.readline(_LONGEST_LINE):
                if not self._serving:
                    self._lines.put(line.decode(errors="replace"))
        self._lines.put(None)

    def _await_url(self, on_progress: Callable[[str], None]) -> str:
        deadline = monotonic() + self._timeout
        stages, cause = dict(_STAGES), ""
        while (line := self._next_line(deadline)) is not None:
            if ready := _READY.search(line):
                self._serving = True
                return f"http://{_HOST}:{ready[1]}"
            for sentence in [sentence for sentence, sign in stages.items() if sign.search(line)]:
                del stages[sentence]
                on_progress(sentence)
            cause = cause or line.partition("error: ")[2]
        raise _failure(cause)

    def _next_line(self, deadline: float) -> str | None:
        with suppress(Empty):
            if (left := deadline - monotonic()) > 0:
                line = self._lines.get(timeout=left)
                if self._closed:
                    raise Stopped
                return line
        raise PhoneUnreachable(
            f"WebDriverAgent did not start in {self._timeout:g} s; restart the simulator and try again."
        )


def _failure(cause: str) -> PhoneUnreachable:
    if "requires Xcode" in cause:
        fix = "run `sudo xcode-select --switch /Applications/Xcode.app`"
    else:
        fix = f"update WebDriverAgent, or open {_PROJECT} in Xcode and choose Product > Test to see why"
    said = f" (xcodebuild said {quoted(cause, 200)})" if cause.strip() else ""
    return PhoneUnreachable(f"WebDriverAgent did not start{said}; {fix}.")


def _free_ports() -> tuple[int, int]:
    with socket.create_server((_HOST, 0)) as control, socket.create_server((_HOST, 0)) as video:
        return control.getsockname()[1], video.getsockname()[1]
