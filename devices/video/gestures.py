"""What the user did on the mirror, in the screen's pixels."""

import math
from dataclasses import dataclass, field
from typing import Literal

from devices.driver import Key
from devices.screen.geometry import Point
from devices.video.frames import Size

LiveKey = Key | Literal[
    "left", "right", "up", "down", "line_start", "line_end", "forward_delete", "select_all"
]  # fmt: skip
HOLD_SECONDS = 0.5
# Both platforms allow a tap about 8 dp of movement, and phones are about 400 dp wide.
_SLOP_SHARE = 0.02
_MOST_POINTS = 2000


@dataclass(frozen=True)
class Gesture:
    kind: Literal["tap", "hold", "drag", "wheel", "text", "key", "rotate"]
    times: tuple[float, ...]
    """By `time.monotonic`: one for each point, or else when it was asked for."""
    points: tuple[Point, ...] = ()
    screen: Size | None = None
    text: str = field(default="", repr=False)
    """What was typed, the key's name, or the new rotation."""
    notches: tuple[float, float] = (0, 0)
    """Of a wheel, to the right and upwards."""


class Touch:
    """The path of one finger so far."""

    def __init__(self, screen: Size) -> None:
        self.screen = screen
        self.points: list[Point] = []
        self.times: list[float] = []
        self._is_drag = False

    def add(self, point: Point, at: float) -> None:
        if len(self.points) >= _MOST_POINTS:
            del self.points[1::2], self.times[1::2]
        self.points.append(on_screen(point, self.screen))
        self.times.append(at)
        self._is_drag |= math.dist(self.points[0], self.points[-1]) > _SLOP_SHARE * min(self.screen)

    @property
    def seconds(self) -> float:
        return self.times[-1] - self.times[0]

    @property
    def kind(self) -> Literal["tap", "hold", "drag"]:
        return "drag" if self._is_drag else "hold" if self.seconds >= HOLD_SECONDS else "tap"

    def gesture(self) -> Gesture:
        return Gesture(self.kind, tuple(self.times), tuple(self.points), self.screen)


def on_screen(point: Point, screen: Size) -> Point:
    return Point(*(max(0, min(round(at), side - 1)) for at, side in zip(point, screen, strict=True)))
