"""What a detector reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from devices.session.transition import Transition

Episode = tuple[Transition, ...]
"""One step, or a silent tap and the next touch on the same control."""


@dataclass(frozen=True, kw_only=True)
class Glitch:
    kind: str
    title: str
    control: str
    """What the control is called on the screen."""
    expected: str
    actual: str
    severity: Literal["low", "medium", "high"]
    """By the harm to the app's user."""
    usual_cause: str
    evidence: Episode = field(repr=False)
    confidence: Literal["suspected", "confirmed"] = "suspected"
    count: int = 1


Detector = Callable[[Episode], Glitch | None]
