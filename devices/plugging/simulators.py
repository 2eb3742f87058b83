"""The iOS simulators that are booted on this Mac."""

import json
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from devices.discovery import Listed

SIMULATOR = "simulator"
"""The state of a listed simulator."""
_SECONDS = 10
_NEEDS_AGENT = (
    "This simulator needs WebDriverAgent; choose it in the window to start that, or start it yourself "
    "and give its URL to `--device`."
)


def booted_simulators() -> list[Listed]:
    # On a Mac that has never had Xcode, running xcrun would open a dialog that offers to install it.
    if not (Path.home() / "Library/Developer/CoreSimulator").is_dir():
        return []
    with suppress(ValueError, LookupError, TypeError, AttributeError):
        return [
            Listed(str(device["udid"]), "ios", str(device["name"]), SIMULATOR, _NEEDS_AGENT)
            for runtime, devices in json.loads(simctl("list", "-j", "devices"))["devices"].items()
            for device in devices
            if "iOS" in runtime and device["state"] == "Booted"
        ]
    return []


def simctl(*arguments: str) -> bytes:
    """Its output, which is empty where it cannot run."""
    with suppress(OSError, subprocess.SubprocessError):
        if xcrun := shutil.which("xcrun"):
            command = [xcrun, "simctl", *arguments]
            return subprocess.run(
                command, input=b"", capture_output=True, timeout=_SECONDS, check=True
            ).stdout
    return b""
