"""Where a finger can drag without touching the keyboard or a system bar."""

from typing import Literal

from devices.screen.geometry import Box, Point
from devices.screen.model import Layer, Screen

Direction = Literal["up", "down", "left", "right"]

_HEADING: dict[Direction, tuple[int, int]] = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def main_list(screen: Screen) -> Box | None:
    """The largest area that scrolls, in the top window that has one."""
    lists = (element for element in screen.content if element.scrollable)
    main = max(lists, key=lambda element: (element.window.level, element.box.area), default=None)
    return main.box if main else None


def uncovered(screen: Screen, area: Box) -> Box:
    """A stroke that began on the keyboard would type, and one on a system bar would leave the app."""
    return area.largest_free_part(w.root.box for w in screen.windows if w.layer >= Layer.KEYBOARD) or area


def stroke(screen: Screen, area: Box | None, direction: Direction, share: float) -> tuple[Point, Point]:
    """The ends of a drag over a share of an area, or of the screen."""
    area = uncovered(screen, area or screen.box)
    across, down = _HEADING[direction]
    dx, dy = round(across * area.width * share / 2), round(down * area.height * share / 2)
    x, y = area.centre
    return Point(x - dx, y - dy), Point(x + dx, y + dy)
