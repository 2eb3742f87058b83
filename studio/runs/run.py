"""One macro or task on one phone: its steps, its glitches and how it ended."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from math import floor
from pathlib import Path

from devices.actions.keyboard import Type
from devices.errors import TapdeckError
from devices.screen.text import quoted
from devices.session.options import DEFAULT_TIMEOUT
from devices.session.secrets import REFERENCE
from devices.session.session import Session
from devices.session.transition import Transition
from recordings.player import PlayedStep, Repair
from recordings.recorder import Recorder
from studio.glitches.glitch import Glitch
from studio.glitches.watch import GlitchWatch
from studio.reports.pictures import SMALL
from studio.reports.plain import counted
from studio.reports.records import GlitchRecord, RepairRecord, RunRecord, RunStatus, StepRecord
from studio.runs.bugs import Bug, BugShelf, Sighting
from studio.runs.evidence import picture_after, picture_before, write_attachments, write_failure
from studio.runs.folder import ResultsFolder
from studio.runs.scribe import Scribe

_LOG_SECONDS = 15
LONGEST_REPRO = 100
"""How many steps a run that is not being recorded keeps for a bug's repro, each with its screens."""


class Run:
    """Observes its session until `finish`. A macro's steps come through `add_played`, with their lines."""

    def __init__(
        self,
        session: Session,
        record: RunRecord,
        *,
        number: int,
        folder: ResultsFolder,
        scribe: Scribe,
        shelf: BugShelf,
        on_bug: Callable[[Bug], None] | None,
        earlier: "Run | None",
        is_recorded: bool,
    ) -> None:
        self.recorder = Recorder()
        """If the run is recorded, it holds every step once the run has finished."""
        self.cause: BaseException | None = None
        """The exception that ended the run, if one did."""
        self.earlier = earlier
        """The attempt that this one follows."""
        self.sent_risky = False
        self.repairs: dict[Repair, set[str]] = {}
        """Each with the text of the steps that needed it."""
        self._session, self._record, self._number = session, record, number
        self._folder, self._scribe, self._shelf = folder, scribe, shelf
        self._on_bug, self._is_recorded = on_bug, is_recorded
        self._began = time.monotonic()
        self._watch = GlitchWatch()
        self._unrecorded: deque[Transition] = deque()
        """Held back while a silent tap awaits its verdict, since a repro must end with its glitch."""
        self._trail: deque[Transition] = deque(maxlen=None if is_recorded else LONGEST_REPRO)
        self._forgotten = 0
        self._last: Transition | None = None
        self._sightings: list[Sighting] = []
        session.observers.append(self._observe)

    @property
    def status(self) -> RunStatus:
        return self.record.status

    @property
    def error(self) -> str | None:
        return self._masked(self._record.error)

    @property
    def answer(self) -> str | None:
        return self._masked(self._record.answer)

    @property
    def bugs(self) -> list[Bug]:
        return [self._shelf.bug_of(filed) for filed, _ in self._counted_sightings()]

    @property
    def record(self) -> RunRecord:
        """The run so far, masked with every secret known by now."""
        own, mask = self._record, self._session.secrets.mask
        before = self.earlier.record if self.earlier else None
        record = replace(
            own,
            name=mask(own.name),
            error=self.error,
            answer=self.answer,
            values={name: mask(value) for name, value in own.values.items()},
            steps=[
                replace(s, step=mask(s.step), error=self._masked(s.error), notes=tuple(map(mask, s.notes)))
                for s in own.steps
            ],
            glitches=[self._glitch_record(filed, count) for filed, count in self._counted_sightings()],
            flaky=list(map(mask, own.flaky)),
            attempts=[*before.attempts, replace(before, attempts=[])] if before else [],
        )
        if record.status == "passed" and before is not None:
            record.flaky.append(f"It passed only on attempt {len(record.tries)}. Before that: {before.error}")
        if record.status == "passed" and record.concerns:
            record.status = "needs_review"
        return record

    def add_played(self, played: PlayedStep) -> None:
        step = StepRecord(played.line, played.step, played.status, played.seconds, played.error, played.notes)
        if played.repair is not None:
            step.repair = _repair_record(played.repair)
            self.repairs.setdefault(played.repair, set()).add(played.step)
        if played.source and (source := Path(played.source).as_posix()) != self._record.macro:
            step.source = source
        self._add(step, played.transition)

    def finish(
        self,
        status: RunStatus = "passed",
        error: str | None = None,
        cause: BaseException | None = None,
        *,
        answer: str | None = None,
        tokens: int | None = None,
        values: dict[str, str] | None = None,
        flaky: Iterable[str] = (),
    ) -> None:
        """Returns once every picture and bug is written."""
        with suppress(ValueError):
            self._session.observers.remove(self._observe)
        record, self.cause, self._last = self._record, cause, None
        record.status, record.error, record.answer, record.tokens = status, error, answer, tokens
        record.seconds, record.values = time.monotonic() - self._began, values or {}
        record.flaky = list(flaky)
        self._report(self._watch.finish())
        self._trail.clear()
        self._scribe.close()

    def catch_up(self) -> None:
        """Wait for the pictures and bugs so far to be written."""
        self._scribe.catch_up()

    def _observe(self, transition: Transition) -> None:
        self._last = transition
        self.sent_risky |= transition.sent and transition.risk is not None
        if self._record.macro is None:
            step = StepRecord(None, str(transition.action), transition.status, transition.seconds)
            self._add(replace(step, error=transition.error), transition)
        self._unrecorded.append(transition)
        self._report(self._watch.observe(transition))

    def _report(self, glitches: list[Glitch]) -> None:
        for glitch in glitches:
            last = glitch.evidence[-1]
            while any(last is step or last is step.first_tap for step in self._unrecorded):
                self._record_next()
            repro = self._repro(glitch)
            phone, secrets = self._session.driver.info, self._session.secrets
            found_by = self._record.macro or self._record.name
            sighting = Sighting(glitch, phone, secrets, found_by, _sentences(self._trail), repro)
            self._scribe.later(self._file, sighting)
        while self._unrecorded and not self._watch.is_waiting:
            self._record_next()

    def _record_next(self) -> None:
        step = self._unrecorded.popleft()
        if self._is_recorded:
            self.recorder.observe(step)
        self._forgotten += len(self._trail) == self._trail.maxlen
        self._trail.append(step.without_pictures())

    def _repro(self, glitch: Glitch) -> str:
        recorder = self.recorder
        if not self._is_recorded:
            recorder = Recorder()
            for step in self._trail:
                recorder.observe(step)
        remark = f"# The run began {counted(self._forgotten, 'step')} earlier.\n" if self._forgotten else ""
        return remark + recorder.repro(glitch.title, _patience(glitch))

    def _file(self, sighting: Sighting) -> None:
        filed = self._shelf.file(sighting)
        self._sightings.append(filed)
        if self._on_bug is not None:
            self._on_bug(self._shelf.bug_of(filed))

    def _add(self, step: StepRecord, transition: Transition | None) -> None:
        step.started = max(0, time.monotonic() - self._began - step.seconds)
        self._record.steps.append(step)
        place = f"run-{self._number}-step-{len(self._record.steps)}"
        if transition is not None:
            step.notes += notes_on(transition)
            self._scribe.later(self._keep_pictures, step, f"files/{place}", transition)
        if step.status == "failed":
            # A step that never looked at the phone, such as an `assert`, failed on the last screen seen.
            log = list(transition.log) if transition else self._recent_log()
            self._scribe.later(self._keep_failure, step, f"failures/{place}", transition or self._last, log)

    def _keep_pictures(self, step: StepRecord, place: str, seen: Transition) -> None:
        step.before = self._folder.spool.keep(picture_before(seen, SMALL))
        if seen.picture_after is not seen.picture_before or seen.sent:
            step.after = self._folder.spool.keep(picture_after(seen, SMALL))
        step.attachments = write_attachments(self._folder, place, seen)

    def _keep_failure(self, step: StepRecord, place: str, seen: Transition | None, log: list[str]) -> None:
        step.files = write_failure(self._folder, place, seen, log, self._session.secrets)
        if seen is not None and not (step.before or step.after):
            step.after = self._folder.spool.keep(picture_after(seen, SMALL))

    def _recent_log(self) -> list[str]:
        with suppress(TapdeckError):
            return self._session.driver.log(_LOG_SECONDS)
        return []

    def _counted_sightings(self) -> list[tuple[Sighting, int]]:
        places = [filed.place for filed in self._sightings]
        return [
            (filed, places.count(place)) for place, filed in {s.place: s for s in self._sightings}.items()
        ]

    def _glitch_record(self, filed: Sighting, count: int) -> GlitchRecord:
        glitch, mask = filed.glitch, self._session.secrets.mask
        return GlitchRecord(
            kind=glitch.kind,
            title=mask(glitch.title),
            confidence=glitch.confidence,
            count=count,
            expected=mask(glitch.expected),
            actual=mask(glitch.actual),
            folder=filed.place,
            picture=filed.pictures.get("before"),
        )

    def _masked(self, text: str | None) -> str | None:
        return text and self._session.secrets.mask(text)


def _repair_record(repair: Repair) -> RepairRecord:
    return RepairRecord(Path(repair.source).as_posix(), repair.line, str(repair.old), str(repair.new))


def notes_on(step: Transition) -> tuple[str, ...]:
    """What a reader should know of a step, beyond its status."""
    notes = list(step.notes)
    if step.first_tap is not None:
        notes.append("The first tap met silence" + (", so it was tapped again." if step.sent else "."))
    elif step.answer == "silent" and step.error is None:
        notes.append("Nothing changed.")
    if step.toast:
        notes.append(f"Toast: {quoted(step.toast, 200)}")
    if step.mismatch is not None and isinstance(step.action, Type):
        shown = "something else" if REFERENCE.search(step.action.text) else quoted(step.mismatch, 200)
        notes.append(f"The field reads {shown}.")
    return tuple(notes)


def _sentences(steps: Iterable[Transition]) -> list[str]:
    return [
        done.action.sentence(done.target) + (". Nothing happens." if done.answer == "silent" else ".")
        for step in steps
        for done in (step.first_tap, step)
        if done is not None and done.sent
    ]


def _patience(glitch: Glitch) -> float:
    """A repro waits as long as the silence that was seen, so that a slow app is not taken for a deaf one."""
    silences = (step.answer_seconds for step in glitch.evidence if step.answer == "silent")
    return max(1, floor(max(silences, default=DEFAULT_TIMEOUT) * 2) / 2)
