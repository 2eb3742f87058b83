"""Taps, holds and keys."""

from typing import TYPE_CHECKING, ClassVar

from pydantic import Field

from devices.actions.base import Action
from devices.actions.risk import risk_of_enter, risk_of_touching
from devices.driver import Key
from devices.screen.model import Platform, Screen
from devices.selectors.matching import Match, Purpose
from devices.selectors.selector import Selector

if TYPE_CHECKING:
    from devices.session.step import Step

BRIEF_WAIT = 1.5
"""Seconds to await an answer to an input that often has none."""


class Touch(Action):
    short: ClassVar[str | None] = "target"
    aims: ClassVar[Purpose | None] = "act"

    target: Selector = Field(description="The element.")

    def risk(self, screen: Screen, target: Match | None) -> str | None:
        return risk_of_touching(screen, target) if target else None

    def doubt(self, target: Match | None) -> str | None:
        if target is None or target.point is not None:
            return "It touches a bare point, so what it does is unknown."
        if not (any(map(str.isalpha, target.label)) or target.label.isalnum() or target.subject.id):
            return "This control has no label or id, so what it does is unknown."
        return None


class Tap(Touch):
    """Tap an element."""

    verb = "tap"

    def run(self, step: "Step") -> None:
        aim = step.aim
        step.send(lambda: step.driver.tap(aim.point), needs_answer=not _is_already_active(step, aim.match))


class DoubleTap(Touch):
    """Tap an element twice, quickly."""

    verb = "double_tap"

    def run(self, step: "Step") -> None:
        step.send(lambda: step.driver.double_tap(step.aim.point))


class LongPress(Touch):
    """Touch an element and hold."""

    verb = "long_press"

    seconds: float = Field(0.8, gt=0, le=30, description="How long to hold.")

    def run(self, step: "Step") -> None:
        step.send(lambda: step.driver.long_press(step.aim.point, self.seconds))


class Press(Action):
    """Press one of the phone's keys."""

    verb = "press"
    short = "key"

    key: Key = Field(description="The key. On iOS, back is a swipe from the left edge.")

    def run(self, step: "Step") -> None:
        patience = None if self.key in ("back", "enter") else BRIEF_WAIT
        step.send(lambda: step.driver.press(self.key), patience=patience)

    def risk(self, screen: Screen, target: Match | None) -> str | None:
        return risk_of_enter(screen, None) if self.key == "enter" else None

    def unsupported(self, platform: Platform) -> str | None:
        return "An iPhone has no recents key." if (platform, self.key) == ("ios", "recents") else None


def _is_already_active(step: "Step", target: Match) -> bool:
    """A selected tab, a chosen radio button or a focused field has nothing to say to a tap."""
    control = target.subject
    if control.role == "field":
        return step.focused_field() is control
    return control.selected or (control.role == "radio" and control.checked is True)
