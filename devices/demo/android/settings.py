"""The shell commands that read and change the phone's settings."""

from collections.abc import Callable
from functools import partial

from devices.demo.phone import Phone

_ON = {"enable": "1", "disable": "0"}
_ZEN_MODES = {"off": "0", "priority": "1", "on": "2", "alarms": "3"}
_LOUDEST = 25


class Settings:
    """They are kept and told back, and change nothing on the screen, but for the rotation."""

    def __init__(self, phone: Phone) -> None:
        self._phone = phone
        self._values = {
            "wifi_on": "1", "bluetooth_on": "1", "airplane_mode_on": "0", "zen_mode": "0",
            "screen_brightness": "128", "screen_brightness_mode": "1",
        }  # fmt: skip
        self._night = "no"
        self._volume = 10
        self._may_mock = False
        self._mock_fix: str | None = None
        self.commands: dict[str, Callable[..., str]] = {
            "settings get": lambda table, key: self._values.get(key, "null") + "\n",
            "settings put": lambda table, key, value: self._put(key, {value: value}, value),
            "svc wifi": partial(self._put, "wifi_on", _ON),
            "svc bluetooth": partial(self._put, "bluetooth_on", _ON),
            "cmd connectivity airplane-mode": partial(self._put, "airplane_mode_on", _ON),
            "cmd notification set_dnd": partial(self._put, "zen_mode", _ZEN_MODES),
            "cmd uimode night": self._night_mode,
            "cmd media_session volume": self._media_volume,
            "appops set com.android.shell": self._allow_mocking,
            "cmd location providers": self._provider,
            "dumpsys location": lambda: (
                f"    gps provider:\n      last location={self._mock_fix or 'null'}\n"
            ),
        }

    def _put(self, key: str, meanings: dict[str, str], word: str) -> str:
        self._values[key] = meanings[word]
        if key == "user_rotation":
            with self._phone.awake():
                self._phone.rotate(int(word))
        return ""

    def _night_mode(self, mode: str | None = None) -> str:
        self._night = mode or self._night
        return f"Night mode: {self._night}\n"

    def _media_volume(self, *words: str) -> str:
        if "--set" in words:
            self._volume = min(int(words[words.index("--set") + 1]), _LOUDEST)
        return f"[V] volume is {self._volume} in range [0..{_LOUDEST}]\n" if "--get" in words else ""

    def _allow_mocking(self, operation: str, mode: str) -> str:
        self._may_mock = mode == "allow"
        return ""

    def _provider(self, verb: str, provider: str, *words: str) -> str:
        if not self._may_mock:
            return "java.lang.SecurityException: uid 2000 not allowed to perform MOCK_LOCATION\n"
        if verb == "set-test-provider-location":
            latitude, longitude = map(float, words[1].split(","))
            self._mock_fix = f"Location[{provider} {latitude:.6f},{longitude:.6f} hAcc=100.0 et=+1h mock]"
        elif verb == "remove-test-provider":
            self._mock_fix = None
        return ""
