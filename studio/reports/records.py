"""What the reports are made from: plain data, already masked."""

from dataclasses import dataclass, field
from typing import Literal

RunStatus = Literal["passed", "needs_review", "failed", "error"]


@dataclass
class StepRecord:
    line: int | None
    step: str
    status: str
    seconds: float
    error: str | None = None
    notes: tuple[str, ...] = ()
    source: str | None = None
    """The sub-macro that `line` is in, if it is in one."""
    before: bytes | None = field(default=None, repr=False)
    """A small JPEG, as `after` is."""
    after: bytes | None = field(default=None, repr=False)
    files: dict[str, str] = field(default_factory=dict)
    """A failed step's `picture`, `tree` and `log`, as paths within the results."""


@dataclass(frozen=True)
class GlitchRecord:
    kind: str
    title: str
    confidence: str
    count: int
    expected: str
    actual: str
    folder: str
    """Its path within the results."""
    picture: bytes | None = field(default=None, repr=False)

    @property
    def report(self) -> str:
        return f"{self.folder}/report.md"


@dataclass
class RunRecord:
    name: str
    """The macro's name, or the task."""
    macro: str | None
    device: str
    status: RunStatus = "error"
    seconds: float = 0
    error: str | None = "The run was cut short."
    answer: str | None = None
    tokens: int | None = None
    values: dict[str, str] = field(default_factory=dict)
    """What was read from the screen, and what `${random.email}` and the like stood for."""
    steps: list[StepRecord] = field(default_factory=list)
    glitches: list[GlitchRecord] = field(default_factory=list)


@dataclass(frozen=True, kw_only=True)
class BugRecord:
    kind: str
    title: str
    confidence: str
    severity: str
    count: int
    facts: dict[str, str]
    """Where it was seen: the app, the phone and so on."""
    steps: list[str]
    expected: str
    actual: str
    usual_cause: str
    toasts: list[str]
    log: list[str]
    repro: str
    command: str
    """What replays `repro`, from the bug's folder."""
    trees: list[str]
    """File names."""
    pictures: dict[str, bytes] = field(repr=False)
    """Small JPEGs, by the names of their full-size files, less `.jpg`."""


def overall(runs: list[RunRecord]) -> RunStatus:
    worst_first: tuple[RunStatus, ...] = ("error", "failed", "needs_review")
    return next((status for status in worst_first if any(run.status == status for run in runs)), "passed")
