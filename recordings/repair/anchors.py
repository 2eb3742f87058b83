"""The text that says what a control is for: the title of its row, or its caption."""

import re
from bisect import bisect_left
from collections import Counter

from devices.screen.model import Element, Screen
from devices.screen.outline import outline_of
from devices.screen.text import one_line

_REACH = 10
"""How many texts on each side are looked at, which keeps a long page linear."""
_TOP_BAR = 0.11
"""Of the screen's height."""
_READOUT = re.compile(r"\d[\d.,:]*\s?\S+")
"""A live figure, such as "12 min" or "3:04 PM", which does not name the icon beside it."""
_TITLE = re.compile(r"[^\W\d_]{2}|[\u3040-\ud7af]")


def is_title(label: str) -> bool:
    """Whether it has words, unlike a price, a count or an icon's glyph."""
    return _TITLE.search(label) is not None


class Anchors:
    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._outline = outline_of(screen)
        self._texts = [e for e in screen.content if e.role != "field" and one_line(e.text or e.description)]
        self._positions = [text.position for text in self._texts]
        self._uses = Counter(map(_said, self._texts))

    def row_of(self, element: Element) -> Element | None:
        """The row of a list that it is, or is part of. A page that scrolls as one piece is no row."""
        row = element
        for parent in element.ancestors():
            if row.box.height * 2 > self._screen.box.height:
                break
            if parent.role == "list":
                return None if parent.kind.endswith("ScrollView") and len(parent.children) == 1 else row
            row = parent
        return None

    def of(self, element: Element, named: bool, repeated: bool) -> str:
        """A control that is clear by itself is bound only to a title that comes before it."""
        needs_one = repeated or not named
        at = bisect_left(self._positions, element.position)
        near = self._texts[max(0, at - _REACH) : at + _REACH * needs_one]
        texts = [text for text in near if not element.contains(text) and self._describes(text, element)]
        row = self.row_of(element)
        if row is not None and (in_row := [text for text in texts if row.contains(text)]):
            return self._most_telling(in_row)
        if not repeated:
            texts = [text for text in texts if self._captions(text, element)]
            if not named and element.role == "button":
                texts = [text for text in texts if not _READOUT.fullmatch(_said(text))]
        if level := [text for text in texts if _level(text, element)]:
            return self._most_telling(level)
        if not needs_one:
            return ""
        # Further off, the label of another control is that of another row.
        texts = [text for text in texts if not self._is_of_another_control(text, element)]
        for parent in element.ancestors():
            if parent.role == "list" or parent.box.height * 2 > self._screen.box.height:
                break
            inside = [text for text in texts if parent.contains(text) and self._uses[_said(text)] == 1]
            if inside:
                return self._most_telling(inside)
        above = [text for text in texts if text.position < element.position and _just_above(text, element)]
        return self._most_telling(above[::-1]) if above else ""

    def _describes(self, text: Element, element: Element) -> bool:
        """The label of a button next to it says nothing of it, but a title that takes taps does."""
        if text.window is not element.window:
            return False
        return text.kind.endswith("TextView") or not self._is_of_another_control(text, element)

    def _captions(self, text: Element, element: Element) -> bool:
        """For a control that has no like: not a counter, the page's title, or a feed that it floats over."""
        if not is_title(_said(text)) or self._is_of_another_control(text, element):
            return False
        lists = (parent for parent in text.ancestors() if parent.role in ("list", "web"))
        in_top_bar = text.box.centre.y < self._screen.box.height * _TOP_BAR
        return not in_top_bar and all(each.contains(element) for each in lists)

    def _is_of_another_control(self, text: Element, element: Element) -> bool:
        item = self._outline.item_of(text)
        return item is not None and item.element.is_control and not item.element.contains(element)

    def _most_telling(self, texts: list[Element]) -> str:
        return min(map(_said, texts), key=lambda said: (self._uses[said] > 1, not is_title(said)))


def _said(text: Element) -> str:
    return one_line(text.text or text.description)


def _level(text: Element, element: Element) -> bool:
    ours, theirs = element.box, text.box
    shared = min(ours.bottom, theirs.bottom) - max(ours.top, theirs.top)
    return shared * 2 > min(ours.height, theirs.height) and max(ours.height, theirs.height) < shared * 5


def _just_above(text: Element, element: Element) -> bool:
    in_line = text.box.left < element.box.right and element.box.left < text.box.right
    return in_line and 0 <= element.box.top - text.box.bottom < 2 * text.box.height
