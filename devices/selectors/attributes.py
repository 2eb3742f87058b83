"""Naming an element by its dump's own attributes, which is how other tools see it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from devices.screen.model import Element, Screen
from devices.selectors.naming import is_stable

KIND = "class"
LOST_EMOJI = re.compile(r"(?<!\.)(?:\.\.)+(?!\.)")
"""What uiautomator2's dump has in place of emoji. The phone, and so other tools, know the real text."""
# uiautomator2 strips the direction marks before it searches, and XML cannot hold the rest.
_UNRELIABLE = re.compile("[\u200b-\u200f\ufeff\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NAMING = {"android": ("resource-id", "content-desc", "text"), "ios": ("name", "label", "value")}
_LONGEST_VALUE = 200

Terms = dict[str, str]
"""Attributes and their exact values."""


class Attributes:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self._holders: defaultdict[tuple[str, str], set[Element]] = defaultdict(set)
        for element in screen.elements:
            self._holders[KIND, self.kind(element)].add(element)
            for name in _NAMING[screen.platform]:
                if value := element.properties.get(name):
                    self._holders[name, _UNRELIABLE.sub("", value)].add(element)

    def kind(self, element: Element) -> str:
        return f"XCUIElementType{element.kind}" if self.screen.platform == "ios" else element.kind

    def unique_terms(self, element: Element) -> Iterator[Terms]:
        """Each set of terms that this element alone has: lasting ones first, and then the shortest."""
        names = self._names(element)
        lasting = [(name, value) for name, value in names if name == "resource-id" or is_stable(value)]
        for pool in (lasting, names) if names != lasting else (names,):
            for size in range(1, len(pool) + 1):
                for chosen in combinations(pool, size):
                    for terms in (chosen, ((KIND, self.kind(element)), *chosen)):
                        if self._is_unique(terms):
                            yield dict(terms)

    def is_only_one_of_its_kind(self, element: Element) -> bool:
        return len(self._holders[KIND, self.kind(element)]) == 1

    def _is_unique(self, terms: tuple[tuple[str, str], ...]) -> bool:
        fewest, *others = sorted((self._holders[term] for term in terms), key=len)
        return len(fewest.intersection(*others) if others else fewest) == 1

    def _names(self, element: Element) -> list[tuple[str, str]]:
        return [
            (name, value)
            for name in _NAMING[self.screen.platform]
            if (value := element.properties.get(name, "")).strip() and not is_content(element, name)
            if len(value) <= _LONGEST_VALUE and not _UNRELIABLE.search(value)
            if self.screen.platform == "ios" or not LOST_EMOJI.search(value)
        ]


@lru_cache(maxsize=2)
def attributes_of(screen: Screen) -> Attributes:
    return Attributes(screen)


def is_content(element: Element, attribute: str) -> bool:
    """Whether it holds what the user typed or set, which is no name and may be a secret."""
    if attribute not in ("text", "value"):
        return False
    return (
        element.password or element.role in ("field", "slider") or (attribute == "value" and not element.text)
    )
