"""Putting apps and media on an iOS simulator, through Xcode's `simctl`."""

import json
import shutil
import subprocess
from pathlib import Path

from devices.errors import InputUnconfirmed, InvalidInput, StepFailed
from devices.screen.text import quoted

_SECONDS = 300


def install(path: Path, simulator: str) -> None:
    """`simulator` is its name, which is all that WebDriverAgent tells of it."""
    if path.suffix.lower() != ".app" or not path.is_dir():
        raise InvalidInput(f"{quoted(path.name)} is not a .app folder; give the app's build for simulators.")
    _simctl("install", _udid(simulator, "install UDID APP"), str(path.absolute()))


def add_media(path: Path, simulator: str) -> None:
    _simctl("addmedia", _udid(simulator, "addmedia UDID FILE"), str(path.absolute()))


def _udid(simulator: str, by_hand: str) -> str:
    try:
        runtimes = json.loads(_simctl("list", "devices", "booted", "--json"))["devices"]
        udids = [each["udid"] for booted in runtimes.values() for each in booted if each["name"] == simulator]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise StepFailed(
            "`xcrun simctl` did not list the simulators; open Xcode once to set it up."
        ) from None
    if len(udids) != 1:
        raise StepFailed(
            f"{len(udids)} simulators named {quoted(simulator)} run on this computer; "
            f"use `xcrun simctl {by_hand}` where it runs."
        )
    return str(udids[0])


def _simctl(*words: str) -> str:
    xcrun = shutil.which("xcrun")
    if xcrun is None:
        raise StepFailed("Putting files on a simulator needs Xcode; run Tapdeck on the simulator's Mac.")
    try:
        done = subprocess.run(
            [xcrun, "simctl", *words],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        raise InputUnconfirmed("`xcrun simctl` did not finish; look at the simulator.") from None
    if done.returncode:
        raise StepFailed(f"`xcrun simctl {words[0]}` failed: {quoted(done.stderr.strip(), 300)}.")
    return done.stdout
