"""Where elements lie in relation to one another."""

import math
from collections.abc import Callable, Iterable

from devices.screen.geometry import Box
from devices.screen.model import Element, Screen

Wanted = Callable[[Element], bool]

_CORNERS = {"below": ("top", 1), "above": ("top", -1), "right_of": ("left", 1), "left_of": ("left", -1)}


def related(screen: Screen, relation: str, anchor: Element, wanted: Wanted) -> list[Element]:
    """The wanted elements that stand in a relation to the anchor."""
    if relation == "inside":
        return [element for element in screen.subtree(anchor)[1:] if wanted(element)]
    if relation == "in_row":
        return _in_row(screen, anchor, wanted)
    return _nearest(relation, anchor, filter(wanted, screen.subtree(anchor.window.root)))


def loosely_related(relation: str, anchors: list[Element], candidates: list[Element]) -> list[Element]:
    """Those that are in any anchor, or whose top left corner is beyond that of any, however far."""
    if relation == "inside":
        return [element for element in candidates if any(anchor.contains(element) for anchor in anchors)]
    edge, sign = _CORNERS[relation]
    start = min((sign * getattr(anchor.box, edge) for anchor in anchors), default=math.inf)
    return [element for element in candidates if sign * getattr(element.box, edge) > start]


def row_of(screen: Screen, anchor: Element) -> Element:
    """The largest wrapper that holds the anchor but none of its likes from other rows."""
    row = anchor
    for parent in anchor.ancestors():
        if parent.role in ("list", "web") or parent.box.height * 2 > screen.box.height:
            break
        # A row that takes taps ends there, unless it is a small control within a wider row.
        if row.is_control and row.children and parent.box.height > row.box.height * 1.9:
            break
        if any(_is_like(anchor, other) for other in screen.subtree(parent) if not row.contains(other)):
            break
        row = parent
    return row


def _in_row(screen: Screen, anchor: Element, wanted: Wanted) -> list[Element]:
    row = row_of(screen, anchor)
    if inside := [element for element in screen.subtree(row) if wanted(element)]:
        return inside
    # Compose, web pages and iOS often have no element for the row, so go by what is level with it.
    level = [e for e in screen.subtree(row.parent or row) if e.visible and _level(e.box, row.box)]
    in_a_grid = any(_is_like(anchor, other) for other in level if not row.contains(other))
    return [] if in_a_grid else [e for e in level if wanted(e) and not e.contains(row)]


def _is_like(anchor: Element, other: Element) -> bool:
    if (other.kind, other.id, other.depth) != (anchor.kind, anchor.id, anchor.depth):
        return False
    if other.parent is anchor.parent:
        return other.box.left == anchor.box.left and other.box.top != anchor.box.top
    return bool(anchor.id) or other.box.left == anchor.box.left or _same_slot(anchor, other)


def _same_slot(anchor: Element, other: Element) -> bool:
    """Whether both have the same place in wrappers of the same shape, as the cells of a grid do."""
    if anchor.parent is None or other.parent is None:
        return False
    ours, theirs = anchor.parent, other.parent
    same_shape = (ours.kind, ours.box.width) == (theirs.kind, theirs.box.width)
    return same_shape and anchor.position - ours.position == other.position - theirs.position


def _level(one: Box, other: Box) -> bool:
    return (min(one.bottom, other.bottom) - max(one.top, other.top)) * 2 > min(one.height, other.height)


def _nearest(relation: str, anchor: Element, candidates: Iterable[Element]) -> list[Element]:
    origin = _turned(anchor.box, relation)
    distances: dict[Element, tuple[bool, int]] = {}
    for element in candidates:
        box = _turned(element.box, relation)
        if box.top < origin.centre.y or element.contains(anchor) or anchor.contains(element):
            continue
        in_line = box.left < origin.right and origin.left < box.right
        # Anything further down the page is below, but only what is level is to the right.
        if in_line or relation in ("below", "above"):
            distances[element] = (not in_line, box.top - origin.bottom)
    nearest = min(distances.values(), default=None)
    return [element for element, distance in distances.items() if distance == nearest]


def _turned(box: Box, relation: str) -> Box:
    """The box on a screen turned so that the relation points down."""
    left, top, right, bottom = box
    return {
        "below": box,
        "above": Box(left, -bottom, right, -top),
        "right_of": Box(top, left, bottom, right),
        "left_of": Box(top, -right, bottom, -left),
    }[relation]
