"""Points and rectangles on a screen."""

from collections.abc import Iterable
from typing import NamedTuple


class Point(NamedTuple):
    x: int
    y: int


class Box(NamedTuple):
    """A rectangle that includes its left and top edges, but not its right and bottom ones."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return max(0, self.right - self.left)

    @property
    def height(self) -> int:
        return max(0, self.bottom - self.top)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def centre(self) -> Point:
        return Point((self.left + self.right) // 2, (self.top + self.bottom) // 2)

    def holds(self, point: Point) -> bool:
        return self.left <= point.x < self.right and self.top <= point.y < self.bottom

    def overlaps(self, other: "Box") -> bool:
        return self.clip(other).area > 0

    def clip(self, to: "Box") -> "Box":
        return Box(
            max(self.left, to.left),
            max(self.top, to.top),
            min(self.right, to.right),
            min(self.bottom, to.bottom),
        )

    def scaled(self, factor: float) -> "Box":
        return Box(*(round(edge * factor) for edge in self))

    def largest_free_part(self, covers: Iterable["Box"]) -> "Box | None":
        """The biggest rectangle in this one that no cover touches."""
        parts = [self] if self.area else []
        for cover in covers:
            pieces = {piece for part in parts for piece in part._around(cover) if piece.area}
            parts = sorted(pieces, key=lambda part: (-part.area, part))[:_MOST_FREE_PARTS]
        return parts[0] if parts else None

    def _around(self, cover: "Box") -> tuple["Box", ...]:
        if not self.overlaps(cover):
            return (self,)
        return (
            self._replace(bottom=cover.top),
            self._replace(top=cover.bottom),
            self._replace(right=cover.left),
            self._replace(left=cover.right),
        )


# Keeps the search linear under hundreds of covers; only small slivers are given up.
_MOST_FREE_PARTS = 32
