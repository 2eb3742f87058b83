"""One folder for each bug, however often it is met."""

import shlex
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from devices.driver import PhoneInfo
from devices.screen.text import quoted
from devices.session.secrets import Secrets
from devices.session.transition import Transition
from recordings.tidying.pages import title_of
from studio.glitches.glitch import Glitch
from studio.glitches.identity import key_of, names_for
from studio.reports.markdown import bug_markdown
from studio.reports.pages import bug_html
from studio.reports.pictures import SMALL
from studio.reports.records import BugRecord
from studio.runs.evidence import picture_after, picture_before, write_log, write_tree
from studio.runs.folder import ResultsFolder

_STEMS = ("report", "repro", "before", "after", "after-second-tap", "log")
_SYSTEMS = {"android": "Android", "ios": "iOS"}


@dataclass(frozen=True)
class Bug:
    glitch: Glitch
    folder: Path
    markdown_path: Path
    html_path: Path


@dataclass
class Sighting:
    glitch: Glitch
    phone: PhoneInfo
    secrets: Secrets
    found_by: str
    """The macro or the task."""
    steps: list[str]
    repro: str
    place: str = ""
    """Its folder within the results, once it is filed."""
    pictures: dict[str, bytes] = field(default_factory=dict, repr=False)


class BugShelf:
    def __init__(self, folder: ResultsFolder) -> None:
        self._folder = folder
        self._filed: dict[str, Sighting] = {}
        self._lock = threading.Lock()

    @property
    def bugs(self) -> list[Bug]:
        return [self.bug_of(sighting) for sighting in list(self._filed.values())]

    def bug_of(self, filed: Sighting) -> Bug:
        path = self._folder.path / filed.place
        return Bug(filed.glitch, path, path / "report.md", path / "report.html")

    def file(self, sighting: Sighting) -> Sighting:
        """Returns the first sighting of the same bug, which counts this one."""
        key = key_of(sighting.glitch)
        with self._lock:
            if filed := self._filed.get(key):
                filed.glitch = replace(filed.glitch, count=filed.glitch.count + 1)
            else:
                names = names_for(sighting.glitch.kind, sighting.secrets.mask(sighting.glitch.control), key)
                sighting.place = next(f"bugs/{n}" for n in names if self._folder.is_free(f"bugs/{n}", _STEMS))
                self._write_pictures(sighting)
                filed = self._filed[key] = sighting
            self._write_text(filed)
        return filed

    def rewrite(self) -> None:
        """A value may have turned out to be a secret since its bug was filed."""
        with self._lock:
            for filed in self._filed.values():
                self._write_text(filed)

    def _write_pictures(self, sighting: Sighting) -> None:
        evidence = sighting.glitch.evidence
        first, last = evidence[0], evidence[-1]
        takes: dict[str, Callable[[int | None], bytes | None]] = {
            "before": partial(picture_before, first),
            "after": partial(picture_after, first, ringed=True),
        }
        if last is not first and last.answer == "answered":
            takes["after-second-tap"] = partial(picture_after, last)
        for name, take in takes.items():
            if (full := take(None)) and (small := take(SMALL)):
                self._folder.write(f"{sighting.place}/{name}.jpg", full)
                sighting.pictures[name] = small
        light = (replace(step.without_pictures(), first_tap=None) for step in evidence)
        sighting.glitch = replace(sighting.glitch, evidence=tuple(light))

    def _write_text(self, filed: Sighting) -> None:
        glitch, place, mask = filed.glitch, filed.place, filed.secrets.mask
        first = glitch.evidence[0]
        trees = [
            write_tree(self._folder, f"{place}/{name}", screen, filed.secrets).removeprefix(f"{place}/")
            for name, screen in (("before", first.before), ("after", first.after))
            if screen is not None
        ]
        log = list(dict.fromkeys(mask(line) for step in glitch.evidence for line in step.log))
        record = BugRecord(
            kind=glitch.kind,
            title=mask(glitch.title),
            confidence=glitch.confidence,
            severity=glitch.severity,
            count=glitch.count,
            facts={name: mask(value) for name, value in _facts(filed, first).items() if value},
            steps=list(map(mask, filed.steps)),
            expected=mask(glitch.expected),
            actual=mask(glitch.actual),
            usual_cause=glitch.usual_cause,
            toasts=[mask(step.toast) for step in glitch.evidence if step.toast],
            log=log,
            repro=mask(filed.repro),
            command=mask(f"tapdeck run repro.yaml --device {shlex.quote(filed.phone.serial)}"),
            trees=trees,
            pictures=filed.pictures,
        )
        write_log(self._folder, f"{place}/log.txt", log, filed.secrets)
        self._folder.write(f"{place}/repro.yaml", record.repro)
        self._folder.write(f"{place}/report.md", bug_markdown(record))
        self._folder.write(f"{place}/report.html", bug_html(record))


def _facts(filed: Sighting, step: Transition) -> dict[str, str]:
    phone, screen = filed.phone, step.before
    heading, display = "", ""
    if screen is not None:
        box, heading = screen.box, title_of(screen)
        display = f"{box.width} × {box.height} px, {'landscape' if box.width > box.height else 'portrait'}"
    return {
        "App": step.app_before,
        "Screen": heading and quoted(heading),
        "Phone": f"{phone.model}, {_SYSTEMS[phone.platform]} {phone.os_version} ({phone.serial})",
        "Display": display,
        "Found by": filed.found_by,
        "Not checked": "App build, locale, font scale, navigation mode and network",
    }
