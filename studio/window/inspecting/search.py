"""Searching a screen's rows by text or by selector. It runs on any thread."""

from devices.errors import InvalidInput
from devices.screen.geometry import Box
from devices.screen.model import Element, Screen
from devices.screen.text import fold
from devices.selectors.matching import find
from recordings.typed import parse_selector
from widgets.phone.rows import Found, Listing

_MOST_BOXES = 24
"""More marks than this would hide the picture, and slow each frame."""


def search(screen: Screen, listing: Listing, query: str) -> Found | None:
    if not fold(query):
        return None
    try:
        selector = parse_selector(query)
    except InvalidInput as error:
        # It may be text on the screen that only looks like a selector.
        by_text = _by_text(listing, query)
        return by_text if by_text.count else Found(remark=str(error))
    if selector.written() == query.strip():
        return _by_text(listing, query)
    elements = [match.element for match in find(screen, selector)]
    rows = [row for element in elements if (row := listing.row_of(element))]
    remark = (
        "" if len(rows) == len(elements) else "Choose Raw to see the matches that the model is not shown."
    )
    return Found(len(elements), tuple(sorted({row.place for row in rows})), _boxes(elements), remark)


def _by_text(listing: Listing, query: str) -> Found:
    part = fold(query)
    rows = [row for row in listing.rows if part in fold(f"{' '.join(row.words)} #{row.element.id}")]
    return Found(len(rows), tuple(row.place for row in rows), _boxes([row.element for row in rows]))


def _boxes(elements: list[Element]) -> tuple[Box, ...]:
    return tuple([element.box for element in elements if element.visible][:_MOST_BOXES])
