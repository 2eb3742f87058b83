"""The traits of everything on a screen that could be a target, indexed so that a search stays short."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import islice
from string import digits
from zlib import crc32

from devices.screen.model import Element, Layer, Screen
from devices.screen.outline import outline_of
from devices.screen.text import fold, one_line
from recordings.repair.anchors import Anchors, is_title
from recordings.repair.ids import id_words
from recordings.repair.places import middle
from recordings.repair.traits import DROPDOWNS, LONGEST_TEXT, MOST_LISTED, Place, Traits
from recordings.repair.wording import words_of

_MOST_SHARING = 12
"""A key that more elements share finds none of them."""
_NEAREST = 8
_MOST_PARTS = 40


@lru_cache(maxsize=16_384)
def mark(text: str) -> str:
    """Stands for a name or an id where only equality matters."""
    return f"{crc32(fold(text).encode()):08x}"


class Survey:
    def __init__(self, screen: Screen) -> None:
        self.screen = screen
        self.aspect = screen.box.height / max(1, screen.box.width)
        self._outline = outline_of(screen)
        self._anchors = Anchors(screen)
        self.elements = [element for element in screen.visible if self._is_subject(element)]
        self._positions = [element.position for element in self.elements]
        self._labels = {element: self._labels_of(element) for element in self.elements}
        self._likes = Counter(map(self._look, self.elements))
        self._stems = Counter(_stem(id) for id in {element.id for element in self.elements})
        self.traits = self._in_order({element: self.describe(element) for element in self.elements})
        self.names = {mark(label) for labels in self._labels.values() for label in labels}
        self.has_named_fields = any(t.role == "field" and t.name for t in self.traits.values())
        self.ids = {mark(_kept(element.id)) for element in screen.content if element.id}
        self._by_height = sorted(self.elements, key=lambda element: middle(self.traits[element].box))
        self._heights = [middle(self.traits[element].box) for element in self._by_height]
        self._index: dict[Hashable, list[Element]] = defaultdict(list)
        for element, traits in self.traits.items():
            for key in _keys(traits):
                self._index[key].append(element)

    def subject_of(self, element: Element) -> Element:
        """A label stands for the control that it is part of."""
        item = self._outline.item_of(element)
        return item.element if item and element not in self._labels else element

    def around(self, element: Element, count: int) -> list[Element]:
        """So many elements, next to this one in the tree."""
        at = bisect_left(self._positions, element.position)
        start = max(0, min(at - count // 2, len(self.elements) - count))
        return self.elements[start : start + count]

    def resembling(self, traits: Traits) -> list[Element]:
        """Those that share something rare with it, or lie at about its height."""
        sharing = (self._index.get(key, ()) for key in _keys(traits))
        found = [element for elements in sharing if len(elements) <= _MOST_SHARING for element in elements]
        return list(dict.fromkeys(found + self.level_with(traits.box)))

    def level_with(self, place: Place) -> list[Element]:
        at = bisect_left(self._heights, middle(place))
        return self._by_height[max(0, at - _NEAREST) : at + _NEAREST]

    def describe(self, element: Element) -> Traits:
        labels = self._labels.get(element, [])
        at = bisect_left(self._positions, element.position)
        beyond = bisect_left(self._positions, element.end)
        repeated = self._likes[self._look(element)] > 1
        is_list = element.role in ("list", "web")
        rows = (self._name(row) for row in self.elements[at + 1 : min(beyond, at + _MOST_PARTS)])
        own_ids = (
            part.id
            for part in self._parts(element)
            if self.subject_of(part) is element and self._has_own_id(part)
        )
        name = self._name(element)
        named = is_title(name) and not element.kind.endswith(DROPDOWNS)
        box, whole = element.box, self.screen.box
        return Traits(
            role=element.role,
            kind=_kind(element),
            box=(
                _share(box.left, whole.width),
                _share(box.top, whole.height),
                _share(box.right, whole.width),
                _share(box.bottom, whole.height),
            ),
            name=name,
            labels=_listed(rows if is_list else labels[1:]),
            id=_kept(element.id),
            own_ids=_listed(own_ids),
            ancestors=_listed((parent.id for parent in element.ancestors()), most=3),
            before=self._neighbour(at - 1),
            after=self._neighbour(beyond),
            anchor="" if is_list else _kept(self._anchors.of(element, named, repeated)),
            in_list=not is_list and (self._is_data(element) or self._is_slot(element)),
            repeated=repeated,
        )

    def _is_subject(self, element: Element) -> bool:
        item = self._outline.item_of(element)
        # A list is the same list while its rows happen to fit without scrolling.
        is_list = element.role == "list" and element.window.layer is not Layer.KEYBOARD
        return is_list or (item is not None and item.element is element)

    def _parts(self, element: Element) -> tuple[Element, ...]:
        return self.screen.elements[element.position : min(element.end, element.position + _MOST_PARTS)]

    def _is_data(self, element: Element) -> bool:
        """Whether it is in a row. A plain control with its own id in a scroll view is part of a form."""
        row = self._anchors.row_of(element)
        if row is None or row.parent is None:
            return False
        in_form = row.parent.kind.endswith("ScrollView") and not element.children
        return not (in_form and self._has_own_id(element))

    def _has_own_id(self, element: Element) -> bool:
        return bool(element.id) and self.screen.with_id(element.id) == [element]

    def _is_slot(self, element: Element) -> bool:
        """`option1`, beside `option2`, names a place and not what is shown there."""
        stem = _stem(element.id)
        return stem != element.id and self._stems[stem] > 1

    def _labels_of(self, element: Element) -> list[str]:
        """Its name first."""
        item = self._outline.item_of(element)
        members = item.members if item and item.element is element else [element]
        if not members and element.is_control and element.box.height * 2 < self.screen.box.height:
            # A row that is made of controls is known by the first of them.
            members = [e for e in self._parts(element) if e.visible and e.text][:1]
        # A field's text is its content, and a switch's is often its state.
        texts = [m.text for m in members if m.role != "field" and fold(m.text) not in ("on", "off")]
        said = [*texts, *(label for member in members for label in (member.hint, member.description))]
        # Flutter joins a row's labels with line breaks.
        lines = (_kept(line) for label in said for line in label.split("\n", MOST_LISTED))
        return sorted(dict.fromkeys(filter(None, lines)), key=lambda label: not is_title(label))

    def _name(self, element: Element) -> str:
        return next(iter(self._labels.get(element, ())), "")

    def _look(self, element: Element) -> Hashable:
        name = self._name(element)
        return (fold(name), element.role) if name else (element.id, element.kind)

    def _neighbour(self, at: int) -> tuple[str, ...]:
        if not 0 <= at < len(self.elements):
            return ()
        element = self.elements[at]
        return _listed((self._name(element) or _kind(element), element.id))

    def _in_order(self, described: dict[Element, Traits]) -> dict[Element, Traits]:
        """Numbers the look-alikes that no anchor, id or further label tells apart."""

        def told_by(traits: Traits) -> Hashable:
            return _identity(traits), traits.labels, traits.id

        twins = Counter(map(told_by, described.values()))
        groups: dict[Hashable, list[Element]] = defaultdict(list)
        for element, traits in described.items():
            groups[self._look(element), traits.id, traits.ancestors].append(element)
        for group in groups.values():
            for number, element in enumerate(group, 1):
                traits = described[element]
                if len(group) > 1 and (twins[told_by(traits)] > 1 or not (traits.anchor or traits.labels)):
                    described[element] = traits.model_copy(update={"order": (number, len(group))})
        return described


@lru_cache(maxsize=4)
def survey_of(screen: Screen) -> Survey:
    return Survey(screen)


def _keys(traits: Traits) -> Iterator[Hashable]:
    yield _identity(traits), traits.order
    yield "name", fold(traits.name), traits.role
    yield "kind", traits.kind
    yield "anchor", fold(traits.anchor)
    yield "before", traits.before
    yield "after", traits.after
    yield from (("label", fold(label)) for label in (traits.name, *traits.labels))
    yield from (("id", id) for id in dict.fromkeys((traits.id, *traits.own_ids)))
    yield "id words", id_words(traits.id)
    yield from (("word", word) for word in dict.fromkeys(words_of(traits.name)[:MOST_LISTED]))


def _identity(traits: Traits) -> Hashable:
    return fold(traits.name), fold(traits.anchor), traits.kind


def _stem(id: str) -> str:
    return id.rstrip(digits)


def _kind(element: Element) -> str:
    return _kept(element.kind.rpartition(".")[2])


def _share(edge: int, whole: int) -> float:
    return round(min(1, max(0, edge / max(1, whole))), 3)


def _listed(texts: Iterable[str], most: int = MOST_LISTED) -> tuple[str, ...]:
    return tuple(islice(filter(None, map(_kept, filter(None, texts))), most))


def _kept(text: str) -> str:
    """One line that JSON can hold. Long texts that differ only past the cut still differ."""
    line = one_line(text).encode(errors="replace").decode()
    return line if len(line) <= LONGEST_TEXT else f"{line[: LONGEST_TEXT - 10]}… {mark(line)}"
