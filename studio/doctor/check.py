"""The outcome of one check."""

import sys
from dataclasses import dataclass
from typing import Literal

Status = Literal["passed", "warning", "failed", "skipped"]


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    """A warning is something that Tapdeck can work without."""
    detail: str
    """What was found, or why nothing was tried."""
    fix: str | None = None
    """Set for each failure and warning."""
    phone: str | None = None
    """The phone that it is about, as `--device` takes it."""


def from_sentence(name: str, sentence: object, status: Status = "failed") -> Check:
    """Tapdeck's errors read "cause; fix"."""
    cause, _, fix = str(sentence).rpartition("; ")
    if not cause:
        return Check(name, status, fix, "Correct that, and check again.")
    return Check(name, status, f"{cause}.", fix[:1].upper() + fix[1:])


def for_this_system(*, linux: str, mac: str, windows: str) -> str:
    return {"darwin": mac, "win32": windows}.get(sys.platform, linux)
