"""Turning a screen into the rows of the tree. It runs on any thread."""

from collections import Counter

from devices.screen.model import Element, Screen
from devices.screen.outline import Item, outline_of
from devices.screen.text import one_line
from widgets.phone.rows import Listing, Row

_MOST_CHARACTERS = 2000
"""Of a property's value, so that a page of text does not stall its view."""


def listing_of(screen: Screen, is_raw: bool) -> Listing:
    rows, by_position = _raw_rows(screen) if is_raw else _outline_rows(screen)
    for row in reversed(rows):
        row.end = row.end or row.place + 1
        if row.parent is not None:
            rows[row.parent].end = rows[row.parent].end or row.end
    targets = sorted(
        (-row.element.window.level, row.element.box.area, -row.place) for row in rows if row.element.visible
    )
    return Listing(
        rows,
        is_raw,
        [row.line for row in rows],
        _give_keys(screen, rows, is_raw),
        by_position,
        [(*rows[-place].element.box, -place) for _, _, place in targets],
    )


def properties_of(row: Row) -> dict[str, str]:
    """What Tapdeck made of the element, then every attribute of the dump, the empty ones last."""
    element, box = row.element, row.element.box
    read = {
        "role": element.role,
        "label": row.label,
        "id": element.id,
        "state": row.words[4],
        "box": f"{box.left}, {box.top} · {box.width} × {box.height} px",
    }
    own = dict(element.properties)
    if element.password:
        # Old phones put the password itself in the dump.
        own |= {name: element.text for name in ("text", "value") if name in own}
    shown = {name: value for name, value in read.items() if value}
    for name, value in sorted(own.items(), key=lambda pair: pair[1] in ("", "false")):
        if shown.get(name) != value:
            shown[f"@{name}" if name in shown else name] = value
    return {one_line(name[:40]): one_line(value[:_MOST_CHARACTERS]) for name, value in shown.items()}


def _outline_rows(screen: Screen) -> tuple[list[Row], dict[int, int]]:
    outline = outline_of(screen)
    places: dict[Item | None, int] = {item: place for place, item in enumerate(outline.items)}
    rows = []
    for place, item in enumerate(outline.items):
        element, label = item.element, item.label
        content = f"= {one_line(element.text)}" if element.role == "field" and element.text else ""
        words = (
            str(item.number or ""),
            "" if item.role == "text" else item.role,
            label,
            content or ("" if label else _id(element)),
            " ".join(item.states),
        )
        rows.append(Row(element, item.line, words, item.depth, places.get(item.parent), place))
    shown = {e.position: places[line] for e in screen.visible if (line := outline.item_of(e))}
    return rows, {row.element.position: row.place for row in rows} | shown


def _raw_rows(screen: Screen) -> tuple[list[Row], dict[int, int]]:
    rows: list[Row] = []
    for element in screen.elements:
        label = " · ".join(dict.fromkeys(map(one_line, element.labels)))
        states = [*Item(element, element.role, None).states, *([] if element.visible else ["hidden"])]
        words = ("", one_line(element.kind.rpartition(".")[2]), label, _id(element), " ".join(states))
        parent = element.parent.position if element.parent else None
        rows.append(Row(element, " ".join(filter(None, words)), words, element.depth, parent, len(rows)))
    return rows, {row.place: row.place for row in rows}


def _id(element: Element) -> str:
    return f"#{one_line(element.id)}" if element.id else ""


def _give_keys(screen: Screen, rows: list[Row], is_raw: bool) -> dict[str, int | None]:
    """One of many like buttons is known by its row's title, and a lone id outlasts a change of text."""
    titles = _titles(screen)
    by_key: dict[str, int | None] = {}
    seen: Counter[str] = Counter()
    for row in rows:
        element = row.element
        title = titles[element.position]
        around = next((t for e in element.ancestors() if (t := titles[e.position]) != title), "")
        kind = f"{is_raw}\0{row.words[1]}\0{element.id}"
        name = f"{kind}\0{title}"
        seen[placed := f"{name}\0{around}"] += 1
        row.keys = (f"{placed}\0{seen[placed]}", name, *([kind] if element.id else []))
        for key in row.keys:
            by_key[key] = None if key in by_key else row.place
    return by_key


def _titles(screen: Screen) -> list[str]:
    """Each element's label, or the first within it if it is no larger than a row or a card."""
    titles = [""] * len(screen.elements)
    for element in reversed(screen.elements):
        title = element.description or element.hint or ("" if element.role == "field" else element.text)
        if not title and element.role != "list" and element.box.height * 2 < screen.box.height:
            title = next(filter(None, (titles[child.position] for child in element.children)), "")
        titles[element.position] = title
    return titles
