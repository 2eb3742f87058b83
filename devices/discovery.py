"""The phones attached to this computer."""

from contextlib import suppress
from dataclasses import dataclass

from devices.errors import PhoneUnreachable
from devices.screen.model import Platform


@dataclass(frozen=True)
class Listed:
    serial: str
    """What `--device` takes."""
    platform: Platform
    model: str
    """Empty where the phone does not tell."""
    state: str
    """`device` when ready, else `simulator`, or adb's word, such as `unauthorized` or `offline`."""
    problem: str | None
    """Why it cannot be used, and the fix."""


def list_phones() -> list[Listed]:
    """Android phones, then iPhones. A computer with no adb or no usbmuxd just has none of that kind."""
    phones: list[Listed] = []
    for ask in (android_phones, iphones):
        with suppress(PhoneUnreachable):
            phones += ask()
    return phones


def android_phones() -> list[Listed]:
    from devices.android.adb import AdbServer
    from devices.android.states import problem_in_state

    return [
        Listed(serial, "android", model, state, problem_in_state(serial, state))
        for serial, state, model in AdbServer.from_environment().attached()
    ]


def iphones() -> list[Listed]:
    from devices.ios import usbmux

    return [Listed(udid, "ios", "iPhone", "device", None) for udid in usbmux.attached()]
