"""Finding what a selector names: a pure function of one screen."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from devices.screen.geometry import Point
from devices.screen.model import Element, Layer, Screen
from devices.screen.outline import Item, outline_of
from devices.screen.text import as_android_dumps, fold, one_line
from devices.selectors.relations import loosely_related, related
from devices.selectors.selector import Selector

Purpose = Literal["act", "type", "look"]
"""What the element is wanted for, which decides between matches: a control, a field, or any."""


@dataclass(frozen=True)
class Match:
    element: Element
    """What the selector named, such as a label in a row."""
    item: Item | None
    """The line of the outline that shows it, such as that row."""
    point: Point | None = None
    """Set if the selector named a place."""

    @property
    def control(self) -> Element | None:
        """What takes a touch on the element, if the tree tells."""
        return self.item.element if self.item and self.item.element.is_control else None

    @property
    def subject(self) -> Element:
        return self.control or self.element

    @property
    def label(self) -> str:
        return self.item.label if self.item else ""

    @property
    def name(self) -> str:
        """What to call it in a sentence."""
        element = self.element
        own = "" if element.role == "field" else one_line(element.text or element.description)
        return own or self.label or element.id or self.subject.role


def find(screen: Screen, selector: Selector, purpose: Purpose = "act") -> list[Match]:
    """The equally good matches, in reading order. More than one means that the selector is ambiguous."""
    if selector.at is not None:
        whole = find(screen, selector.model_copy(update={"at": None}), purpose)
        return [placed for match in whole if (placed := _placed(screen, match, selector))]
    if place := selector.place(screen.box.width, screen.box.height, screen.scale):
        element = screen.element_at(Point(*place))
        return [Match(element, outline_of(screen).item_of(element), Point(*place))] if element else []
    if selector.pick is not None:
        return [_match(screen, element, purpose) for element in _picked(screen, selector)]
    found = _around(_elements(screen, selector), selector, lambda part: _looked_up(screen, part))
    matches = [_match(screen, element, purpose) for element in found]
    ranks = [_rank(match, selector, purpose) for match in matches]
    best = max(ranks, default=None)
    matches = _distinct([m for m, rank in zip(matches, ranks, strict=True) if rank == best], purpose)
    matches.sort(key=lambda match: (match.element.box.top, match.element.box.left, match.element.position))
    return matches if selector.index is None else matches[selector.index : selector.index + 1]


def _placed(screen: Screen, match: Match, selector: Selector) -> Match | None:
    box = match.element.box
    x, y = selector.place(box.width, box.height, screen.scale) or (0, 0)
    point = Point(box.left + x, box.top + y)
    if not box.holds(point):
        return None
    # A button of its own may lie there, and that is then what takes the touch.
    controls = (e for e in screen.subtree(match.element) if e.visible and e.is_control and e.box.holds(point))
    touched = max(controls, key=lambda element: element.position, default=match.element)
    return Match(touched, outline_of(screen).item_of(touched), point)


def _looked_up(screen: Screen, selector: Selector) -> list[Element]:
    return [match.element for match in find(screen, selector, "look")]


def _picked(screen: Screen, selector: Selector) -> list[Element]:
    found = _every(screen, selector)
    # What lies behind a dialog counts only if nothing else matches.
    top = max((element.window.layer for element in found), default=None)
    found = [element for element in found if element.window.layer is top]
    if selector.pick == "first":
        return sorted(found, key=lambda element: element.properties.get("clickable") != "true")[:1]
    found.sort(key=lambda element: (element.box.top, element.box.left))
    number = int(selector.pick or 0)
    return [found[number]] if -len(found) <= number < len(found) else []


def _every(screen: Screen, selector: Selector) -> list[Element]:
    """All that fit, in the tree's order, with no preference for the exact, the nearest or a control."""

    def all_of(part: Selector) -> list[Element]:
        names_one = part.pick is not None or part.index is not None or part.point is not None
        return _looked_up(screen, part) if names_one else _every(screen, part)

    found = sorted(
        (e for e in _pool(screen, selector) if _fits(screen, e, selector)), key=lambda e: e.position
    )
    if _is_named(selector):
        found = [e for e, after in zip_longest(found, found[1:]) if not (after and e.contains(after))]
    for relation, anchor in selector.anchors.items():
        if relation == "in_row":
            wanted = set(found).__contains__
            in_rows = {e for origin in all_of(anchor) for e in related(screen, relation, origin, wanted)}
            found = [element for element in found if element in in_rows]
        else:
            found = loosely_related(relation, all_of(anchor), found)
    return _around(found, selector, all_of)


def _around(
    found: list[Element], selector: Selector, all_of: Callable[[Selector], list[Element]]
) -> list[Element]:
    """Those that have in them what `parent_of` and `holds` ask for."""
    if selector.parent_of is not None:
        parents = {child.parent for child in all_of(selector.parent_of)}
        found = [element for element in found if element in parents]
    for held in selector.holds or ():
        holders = {holder for inner in all_of(held) for holder in inner.ancestors()}
        found = [element for element in found if element in holders]
    return found


def _is_named(selector: Selector) -> bool:
    labels = (selector.text, selector.contains, selector.matches)
    return any((*labels, selector.id, selector.id_matches, selector.width, selector.height))


def _elements(screen: Screen, selector: Selector) -> list[Element]:
    anchors = selector.anchors
    if not anchors:
        return [element for element in _pool(screen, selector) if _fits(screen, element, selector)]
    found: list[Element] | None = None
    for relation, anchor in anchors.items():
        allowed = None if found is None else set(found)

        def wanted(element: Element, allowed: set[Element] | None = allowed) -> bool:
            return (allowed is None or element in allowed) and _fits(screen, element, selector)

        origins = (m.subject if relation == "inside" else m.element for m in find(screen, anchor, "look"))
        found = list(dict.fromkeys(e for o in origins for e in related(screen, relation, o, wanted)))
    return found or []


def _pool(screen: Screen, selector: Selector) -> Iterable[Element]:
    if selector.text is not None:
        return dict.fromkeys(e for form in _forms(screen, selector.text) for e in screen.labelled(form))
    if selector.id is not None:
        return screen.with_id(selector.id.rpartition(":id/")[2])
    return screen.visible


def _forms(screen: Screen, label: str) -> set[str]:
    return {fold(label), fold(as_android_dumps(label))} if screen.platform == "android" else {fold(label)}


def _fits(screen: Screen, element: Element, selector: Selector) -> bool:
    layer = element.window.layer
    # Android's own Back and Home are always there, and must not pass for the app's.
    if (
        not element.visible
        or layer is Layer.KEYBOARD
        or (layer is Layer.SYSTEM_BAR) != bool(selector.system_bar)
    ):
        return False
    if selector.id is not None and element.id != selector.id.rpartition(":id/")[2]:
        return False
    if selector.id_matches is not None:
        ids = (element.id, element.id.rpartition("/")[2], element.properties.get("resource-id"))
        if not any(id and re.fullmatch(selector.id_matches, id, re.DOTALL) for id in ids):
            return False
    for wanted, pixels in ((selector.width, element.box.width), (selector.height, element.box.height)):
        if wanted and not int(wanted.split("-")[0]) <= round(pixels / screen.scale) <= int(
            wanted.split("-")[-1]
        ):
            return False
    labels = element.labels
    if selector.text is not None and _forms(screen, selector.text).isdisjoint(map(fold, labels)):
        return False
    if selector.contains is not None:
        parts = _forms(screen, selector.contains)
        if not any(part in fold(label) for label in labels for part in parts):
            return False
    if selector.matches is not None:
        readings = (reading for label in labels for reading in (label, one_line(label)))
        if not any(re.fullmatch(selector.matches, reading, re.DOTALL) for reading in readings):
            return False
    return _fits_role_and_state(screen, element, selector)


def _fits_role_and_state(screen: Screen, element: Element, selector: Selector) -> bool:
    item = outline_of(screen).item_of(element)
    control = item.element if item and item.element.is_control else element
    named = _is_named(selector)
    if selector.role is not None:
        # A label speaks for the control that it is part of.
        own = "text" if element.role == "group" and element.labels else element.role
        if selector.role not in (own, control.role if named else own):
            return False
    elif not (named or selector.parent_of or selector.holds or element.is_control or element.labels):
        return False
    return (
        selector.checked in (None, control.checked)
        and selector.enabled in (None, element.enabled and control.enabled)
        and selector.selected in (None, element.selected or control.selected)
        and selector.focused in (None, control.focused)
    )


def _match(screen: Screen, element: Element, purpose: Purpose) -> Match:
    outline = outline_of(screen)
    item = outline.item_of(element)
    if purpose == "type" and (item is None or item.role != "field"):
        field = _field_of(screen, element, item)
        if field is not None:
            return Match(field, outline.item_of(field))
    return Match(element, item)


def _field_of(screen: Screen, element: Element, item: Item | None) -> Element | None:
    """The one field that a wrapper holds, or the field with no name that a caption introduces."""
    held = [e for e in screen.subtree(element) if e.visible and e.role == "field"]
    if held or item is None or item.role != "text":
        return held[0] if len(held) == 1 else None
    items = outline_of(screen).items
    following = next(iter(items[items.index(item) + 1 :]), None)
    if following is None or following.role != "field":
        return None
    gap = following.element.box.top - element.box.bottom
    near = -following.element.box.height - element.box.height < gap < following.element.box.height
    return following.element if near else None


def _rank(match: Match, selector: Selector, purpose: Purpose) -> tuple[int, ...]:
    element, window = match.element, match.element.window
    fit = {"act": match.control is not None, "type": match.subject.role == "field", "look": True}[purpose]
    label = selector.text
    # What was typed into a search box is not the result that it found.
    by_content = element.role == "field" and label is not None and fold(label) == fold(element.text)
    exact = label is not None and one_line(label) in map(one_line, element.labels)
    return (fit, window.layer, not by_content, exact)


def _distinct(matches: list[Match], purpose: Purpose) -> list[Match]:
    """One match for each thing that a person would see: a row and its own label are not two."""
    kept: dict[object, Match] = {}
    for match in sorted(matches, key=lambda match: match.element.position):
        if purpose != "look" and match.control is not None:
            kept.setdefault(match.control, match)
        else:
            kept[match.element] = match
    ordered = list(kept.values())
    # A wrapper that repeats the label of what is in it gives way to that.
    return [
        match
        for match, following in zip(ordered, [*ordered[1:], None], strict=False)
        if following is None or not _repeats(match.element, following.element)
    ]


def _repeats(outer: Element, inner: Element) -> bool:
    return outer.contains(inner) and not set(outer.labels).isdisjoint(inner.labels)
