"""What the tree shows, as plain data that is made off the window's thread."""

from dataclasses import dataclass, field

from devices.screen.geometry import Box, Point
from devices.screen.model import Element


@dataclass(eq=False, slots=True)
class Row:
    element: Element
    line: str
    """All that it says, for a tooltip, a screen reader and the search."""
    words: tuple[str, str, str, str, str]
    """Its number, kind, label, value or id, and states, each drawn in its own colour."""
    depth: int
    parent: int | None
    place: int
    end: int = 0
    """The rows under it follow it, up to this place."""
    keys: tuple[str, ...] = ()
    """What it may be known by in another capture, surest first."""

    @property
    def label(self) -> str:
        return self.words[2]

    @property
    def has_children(self) -> bool:
        return self.end > self.place + 1


@dataclass(eq=False)
class Listing:
    rows: list[Row] = field(default_factory=list)
    is_raw: bool = False
    lines: list[str] = field(default_factory=list)
    by_key: dict[str, int | None] = field(default_factory=dict)
    """None where rows share the key."""
    by_position: dict[int, int] = field(default_factory=dict)
    """From an element's position to the place of the row that shows it."""
    targets: list[tuple[int, int, int, int, int]] = field(default_factory=list)
    """Each visible row's edges and place: the top window first, then the smallest."""

    def row_of(self, element: Element) -> Row | None:
        place = self.by_position.get(element.position)
        return None if place is None else self.rows[place]

    def row_at(self, point: Point) -> Row | None:
        x, y = point
        for left, top, right, bottom, place in self.targets:
            if top <= y < bottom and left <= x < right:
                return self.rows[place]
        return None

    def counterpart(self, row: Row, former: "Listing") -> Row | None:
        """What a row of an earlier capture has become."""
        for key in row.keys:
            if former.by_key[key] is not None and (place := self.by_key.get(key)) is not None:
                return self.rows[place]
        return None


@dataclass(frozen=True)
class Found:
    """The outcome of a search."""

    count: int = 0
    places: tuple[int, ...] = ()
    boxes: tuple[Box, ...] = ()
    remark: str = ""
