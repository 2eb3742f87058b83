"""The settings that WebDriverAgent can change, each changed once and read back."""

from contextlib import suppress

from devices.abilities import Place, Rotation, SettingName, SettingValue, await_setting, cannot, check_setting
from devices.errors import CaptureFailed, InputUnconfirmed, PhoneUnreachable, StepFailed
from devices.ios.agent import Agent

_LOCATION = "/wda/simulatedLocation"
_ORIENTATIONS = {
    "portrait": "PORTRAIT",
    "landscape": "LANDSCAPE",
    "upside_down": "UIA_DEVICE_ORIENTATION_PORTRAIT_UPSIDEDOWN",
    "landscape_right": "UIA_DEVICE_ORIENTATION_LANDSCAPERIGHT",
}
_BY_DEGREES: dict[int, Rotation] = {
    0: "portrait",
    90: "landscape_right",
    180: "upside_down",
    270: "landscape",
}


class Settings:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._simulates_location = False

    def read(self, name: SettingName) -> SettingValue:
        _require(name)
        with suppress(LookupError, TypeError, ValueError):
            if name == "dark_mode":
                return bool(self._agent.read("wda/device/info")["userInterfaceStyle"] == "dark")
            if name == "rotation":
                # `orientation` tells only whether the screen is wide.
                return _BY_DEGREES[self._agent.read("rotation")["z"]]
            place = self._agent.read(_LOCATION, _too_old())
            if place["latitude"] is None:
                return None
            return Place(float(place["latitude"]), float(place["longitude"])).rounded()
        raise CaptureFailed("The phone did not tell the setting; try again.")

    def change(self, name: SettingName, value: SettingValue) -> None:
        _require(name)
        check_setting(name, value)
        if name == "dark_mode":
            self._agent.send("/wda/device/appearance", {"name": "dark" if value else "light"})
        elif name == "rotation":
            fixed = StepFailed("The phone did not change the rotation; the app in front may not allow it.")
            body = {"orientation": _ORIENTATIONS[str(value)]}
            self._agent.send("orientation", body, known={"Unable To Rotate": fixed})
        elif isinstance(value, Place):
            value = value.rounded()
            self._simulates_location = True
            self._agent.send(_LOCATION, value._asdict(), known=_too_old())
        else:
            self._stop_simulating()
        await_setting(name, value, lambda: self.read(name))

    def close(self) -> None:
        """A simulated location would otherwise mislead every app until the phone restarts."""
        if self._simulates_location:
            with suppress(InputUnconfirmed, PhoneUnreachable, StepFailed):
                self._stop_simulating()

    def _stop_simulating(self) -> None:
        self._agent.send(_LOCATION, {}, known=_too_old(), method="DELETE")
        self._simulates_location = False


def _require(name: SettingName) -> None:
    if reason := cannot("ios", name):
        raise StepFailed(reason)


def _too_old() -> dict[str, Exception]:
    old = StepFailed(
        "A simulated location needs iOS 16.4 and a WebDriverAgent built with Xcode 14.3; update."
    )
    return dict.fromkeys(("unknown command", "does not support location simulation"), old)
