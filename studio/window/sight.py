"""A tree, as the window gets it."""

from dataclasses import dataclass

from devices.screen.model import Screen


@dataclass(frozen=True)
class Sight:
    screen: Screen
    """With secrets masked."""
    seconds: float | None = None
    """How long the phone took over it."""
