"""The phones of a suite: naming them, connecting to all at once, and installing builds."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from devices.connect import DEMO_PHONES, connect, phones_at
from devices.discovery import list_phones
from devices.errors import InvalidInput, PhoneUnreachable, TapdeckError
from devices.screen.model import Platform
from devices.session.session import Session
from studio.runs.threads import at_once

MOST_PHONES = 100
_BUILDS: dict[str, Platform] = {".apk": "android", ".app": "ios"}


@dataclass(eq=False)
class Lane:
    name: str
    session: Session

    @property
    def platform(self) -> Platform:
        return self.session.driver.info.platform


def phone_names(given: Sequence[str]) -> list[str]:
    """With `all` and each adb server written out as their phones. Only a demo phone can be had twice."""
    names: list[str] = []
    for name in map(str.strip, given):
        found = [phone.serial for phone in list_phones()] if name == "all" else phones_at(name)
        if not found:
            raise PhoneUnreachable(
                "No phone is attached; plug one in with USB debugging on, or try `--device demo`."
            )
        names += [phone for phone in found if phone in DEMO_PHONES or phone not in names]
    if len(names) > MOST_PHONES:
        raise InvalidInput(f"That is over the limit of {MOST_PHONES} phones; share them out with `--shard`.")
    return names


def platform_of(build: Path) -> Platform:
    if build.suffix.lower() not in _BUILDS:
        raise InvalidInput(f"{build} cannot be installed; give an .apk, or a simulator's .app folder.")
    if not os.path.exists(build):  # noqa: PTH110 (never raises)
        raise InvalidInput(f"{build} does not exist; check the path given to `--install`.")
    return _BUILDS[build.suffix.lower()]


class Fleet:
    def __init__(self, on_lost: Callable[[str, TapdeckError], None]) -> None:
        self.lanes: list[Lane] = []
        """Those that can be used."""
        self.lost: dict[str, TapdeckError] = {}
        self._on_lost = on_lost
        self._sessions: list[Session] = []

    def connect(self, names: Sequence[str]) -> None:
        """With no name, to the only phone. Raises if a name is no phone's, or if none can be used."""
        labels: dict[str, str | None] = _labels(names) or {"": None}
        found: dict[str, Session] = {}

        def join(label: str) -> None:
            self._sessions.append(session := Session(connect(labels[label])))
            found[label] = session

        problems = at_once(join, list(labels))
        self.lanes = [Lane(n or found[n].driver.info.serial, found[n]) for n in labels if n in found]
        self._drop(problems)

    def install(self, builds: Sequence[Path], on_install: Callable[[Lane, Path], None]) -> None:
        """Raises if a phone refuses its build, so that no macro runs against an old one."""
        lanes = {lane.name: lane for lane in self.lanes}
        for build in builds:
            if not self.lost and all(lane.platform != platform_of(build) for lane in self.lanes):
                raise InvalidInput(f"{build} is for {platform_of(build)}, and no such phone is in this run.")

        def install(name: str) -> None:
            for build in builds:
                if platform_of(build) == lanes[name].platform:
                    on_install(lanes[name], build)
                    lanes[name].session.driver.install(build)

        self._drop(at_once(install, list(lanes)))

    def lose(self, name: str, cause: TapdeckError) -> None:
        self.lost[name] = cause
        self._on_lost(name, cause)

    def stop(self) -> None:
        for session in self._sessions[:]:
            session.stop()

    def mask(self, text: str) -> str:
        for session in self._sessions[:]:
            text = session.secrets.mask(text)
        return text

    def close(self) -> None:
        at_once(Session.close, self._sessions[:])

    def _drop(self, problems: dict[str, TapdeckError]) -> None:
        self.lanes = [lane for lane in self.lanes if lane.name not in problems]
        for problem in problems.values():
            if not isinstance(problem, PhoneUnreachable):
                raise problem
        if not self.lanes:
            sentences = dict.fromkeys(map(str, problems.values()))
            first = next(iter(problems.values()))
            raise first if len(sentences) == 1 else PhoneUnreachable("\n".join(sentences))
        for name, problem in problems.items():
            self.lose(name, problem)


def _labels(names: Sequence[str]) -> dict[str, str | None]:
    seen: Counter[str] = Counter()
    labels: dict[str, str | None] = {}
    for name in names:
        seen[name] += 1
        labels[name if seen[name] == 1 else f"{name}#{seen[name]}"] = name
    return labels
