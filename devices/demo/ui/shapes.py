"""What a node draws. Shapes are hashable, so an unchanged frame is never painted twice."""

from typing import NamedTuple


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.right and self.y <= y < self.bottom

    def moved(self, dx: float, dy: float) -> "Box":
        return Box(self.x + dx, self.y + dy, self.width, self.height)

    def within(self, other: "Box") -> "Box | None":
        x, y, width, height = self
        left, top = max(x, other.x), max(y, other.y)
        width = min(x + width, other.x + other.width) - left
        height = min(y + height, other.y + other.height) - top
        return Box(left, top, width, height) if width >= 0.4 and height >= 0.4 else None


class Fill(NamedTuple):
    box: Box
    color: str  # "#rrggbb" or "#rrggbbaa"
    radius: float = 0
    stroke: float = 0  # above zero, only an outline this thick


class Label(NamedTuple):
    box: Box
    text: str
    size: float
    color: str
    bold: bool = False
    align: str = "left"
    caret: str = ""  # the colour of a caret after the text


class Icon(NamedTuple):
    box: Box
    name: str
    color: str


class Arc(NamedTuple):
    box: Box
    color: str
    degrees: int


class Ripple(NamedTuple):
    box: Box
    radius: float
    origin: tuple[float, float]  # inside the box
    progress: float


class Wallpaper(NamedTuple):
    box: Box
    colors: tuple[str, ...]  # from top to bottom


Shape = Fill | Label | Icon | Arc | Ripple | Wallpaper
Frame = tuple[tuple[Shape, Box], ...]  # back to front, each with its clip, in screen coordinates
