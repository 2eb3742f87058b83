"""A screen as a person would list it, one line an element. This is the text that the model gets."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

from devices.screen.model import Element, Layer, Screen, Window
from devices.screen.text import one_line

_MOST_MERGED_LABELS = 8
"""A control with more is a page that happens to be clickable, not a row."""


@dataclass(eq=False, slots=True)
class Item:
    """One line: a control with the labels inside it, a list, or a piece of text."""

    element: Element
    role: str
    parent: "Item | None"
    number: int | None = None
    """Set if it can be acted on."""
    members: list[Element] = field(default_factory=list)
    """The elements whose labels it shows."""

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0

    @property
    def label(self) -> str:
        parts = dict.fromkeys(
            one_line(label)
            for member in self.members
            for label in (member.description, member.hint, "" if member.role == "field" else member.text)
        )
        # An accessibility description often repeats the labels under it.
        summary = one_line(self.element.description)
        return " · ".join(p for p in parts if p and (p == summary or not _has_phrase(summary, p)))

    @property
    def states(self) -> list[str]:
        element = self.element
        flags = {
            "password": element.password,
            "on": element.checked is True,
            "off": element.checked is False,
            "selected": element.selected or any(member.selected for member in self.members),
            "focused": element.focused and (element.is_control or bool(self.members)),
            "disabled": not element.enabled,
        }
        return [name for name, holds in flags.items() if holds]

    @property
    def line(self) -> str:
        element, label = self.element, self.label
        words = [str(self.number)] if self.number is not None else []
        if self.role != "text":
            words.append(self.role)
        if label:
            words.append(_quote(label))
        elif element.id and element.is_control:
            words.append("#" + one_line(element.id))
        if element.role == "field" and element.text:
            words.append("= " + _quote(one_line(element.text)))
        return " ".join(words + self.states)


class Outline:
    """Wrappers collapse, a row merges with its labels, and the top window comes first."""

    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.items: list[Item] = []
        self.numbered: dict[int, Item] = {}
        self._item_of: dict[Element, Item] = {}
        for window in sorted(screen.windows, key=lambda w: (w.layer >= Layer.KEYBOARD, -w.level)):
            self._add_window(window)

    @property
    def text(self) -> str:
        return "\n".join(" " * item.depth + item.line for item in self.items)

    def item_of(self, element: Element) -> Item | None:
        """The line that shows an element: its own, or that of the control which it is part of."""
        return self._item_of.get(element)

    def _add_window(self, window: Window) -> None:
        root = window.root
        if window.layer is Layer.KEYBOARD:
            self.items.append(Item(root, "keyboard", None))
            return
        heading = None
        if window.layer is not Layer.APP:
            name = {Layer.POPUP: "popup", Layer.DIALOG: "dialog", Layer.SYSTEM_BAR: "system bar"}
            heading = Item(root, name[window.layer], None)
            self.items.append(heading)
        count = len(self.items)
        self._visit(root, heading, heading if window.layer is Layer.SYSTEM_BAR else None)
        if heading and len(self.items) == count and not heading.members:
            self.items.pop()

    def _visit(self, element: Element, parent: Item | None, merge_into: Item | None) -> None:
        labelled = any(map(one_line, element.labels))
        if not element.visible:
            pass
        elif element.is_control and (labelled or not _wraps_one_control(element)):
            parent = self._add(element, element.role, parent, numbered=True)
            merge_into = parent if _loose_labels(element) <= _MOST_MERGED_LABELS else None
        elif element.scrollable or element.role == "web":
            parent = self._add(element, element.role, parent, numbered=element.scrollable)
            merge_into = None
        elif element.role == "progress":
            self._add(element, "progress", parent, numbered=False)
        elif merge_into is not None:
            self._item_of[element] = merge_into
            if labelled:
                merge_into.members.append(element)
        elif labelled and (outer := self._text_around(element)):
            self._item_of[element] = outer
        elif labelled:
            self._add(element, "image" if element.role == "image" else "text", parent, numbered=False)
        for child in element.children:
            self._visit(child, parent, merge_into)

    def _text_around(self, element: Element) -> Item | None:
        """React Native nests each text in a copy of itself."""
        outer = element.parent
        return self._item_of.get(outer) if outer and outer.labels == element.labels else None

    def _add(self, element: Element, role: str, parent: Item | None, numbered: bool) -> Item:
        item = Item(element, role, parent, members=[element] if element.labels else [])
        if numbered:
            item.number = len(self.numbered) + 1
            self.numbered[item.number] = item
        self.items.append(item)
        self._item_of[element] = item
        return item


@lru_cache(maxsize=8)
def outline_of(screen: Screen) -> Outline:
    return Outline(screen)


def _loose_labels(control: Element) -> int:
    """How many labels lie in a control but not in a control or list of their own."""
    count, pending = 0, list(control.children)
    while pending:
        element = pending.pop()
        if not (element.is_control or element.scrollable):
            count += element.visible and bool(element.labels)
            pending.extend(element.children)
    return count


def _wraps_one_control(element: Element) -> bool:
    if element.role != "button" or len(element.children) != 1:
        return False
    child = element.children[0]
    return child.visible and child.is_control and child.box == element.box


def _has_phrase(text: str, phrase: str) -> bool:
    return phrase in text and re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text) is not None


def _quote(text: str) -> str:
    """Escaped, so that text on the screen cannot pass for a role or a state."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'
