"""Finding the typed text that came from a screen, so that the macro reads it afresh on each run."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from devices.actions.checks import Read, number_in
from devices.actions.keyboard import Type
from devices.errors import StepFailed
from devices.screen.model import Element, Screen
from devices.screen.text import fold
from devices.selectors.matching import find
from devices.selectors.naming import is_stable, value_selector
from devices.selectors.selector import Selector
from devices.session.secrets import REFERENCE
from recordings.scope import GENERATED
from recordings.templates import standing_alone
from recordings.tidying.expectations import pattern_of
from recordings.tidying.move import Move, added
from recordings.tidying.pages import heading_of, in_rows, is_home_screen, is_plain_text, label_of, top_content

_SHORTEST, _SHORTEST_REFORMATTED = 3, 5
"""In letters and digits. Anything shorter turns up by chance."""
_DATA = re.compile(r"\d|\w@\w")
_DIGITS = "[0-9]+"
_SHAPES = {"email": r"\S+@\S+", "phone": r"\+?[(\d][\d ().-]{5,}\d"}
_NUMBER_NAMES = re.compile(r"\b(?:code|pin|order|reference|total)\b")
_EMPTY_WORDS = frozenset(
    {"text", "txt", "tv", "view", "label", "lbl", "value", "title", "subtitle", "summary"}
)


@dataclass(frozen=True)
class _Source:
    move: Move
    """The one that started from the screen which showed it."""
    element: Element
    selector: Selector
    span: tuple[int, int]
    """In the typed text."""
    is_part: bool
    """Whether it is a number within a longer label."""


def with_reads(moves: list[Move], hints: Sequence[str]) -> list[Move]:
    done: list[Move] = []
    for move in moves:
        done.append(move)
        if isinstance(move.action, Type) and not (move.target and move.target.subject.password):
            text = _blanked(move.action.text, REFERENCE.pattern)
            text = _use_earlier_reads(done, text)
            while source := _best_source(done, text, hints):
                start, end = source.span
                done.insert(done.index(source.move), _read(source, text[start:end], moves + done))
                text = _blanked(text, standing_alone(re.escape(text[start:end])))
    return done


def _blanked(text: str, pattern: str) -> str:
    return re.sub(pattern, lambda found: "\0" * len(found[0]), text)


def _use_earlier_reads(moves: list[Move], text: str) -> str:
    """Returns the text less the parts that a variable holds already."""
    overwritten: set[str] = set()
    for number, move in reversed(list(enumerate(moves))):
        if isinstance(read := move.action, Read) and read.into not in overwritten:
            overwritten.add(read.into)
            value = str(move.origin.value or "")
            if span := (0, len(text)) if text == value != "" else _span_of(value, text):
                spelling = text[span[0] : span[1]]
                moves[number] = replace(move, gives={**move.gives, spelling: read.into})
                text = _blanked(text, standing_alone(re.escape(spelling)))
    return text


def _span_of(value: str, text: str) -> tuple[int, int] | None:
    letters = re.findall(r"[^\W_]", value)
    if len(letters) < _SHORTEST:
        return None
    found = re.search(standing_alone(re.escape(value.strip())), text)
    if found is None and len(letters) >= _SHORTEST_REFORMATTED and _DATA.search(value):
        loosely = r"[\s()./_\u2010-\u2015-]{0,3}".join(letters)
        # An opening bracket belongs to the value only if the value closes it.
        found = re.search(standing_alone(r"\+?(?:\((?=\w+\) ?\w))?" + loosely), text)
    return found.span() if found else None


def _best_source(moves: list[Move], text: str, hints: Sequence[str]) -> _Source | None:
    app = moves[-1].origin.app_before

    def rank(source: _Source) -> tuple[int, ...]:
        # A list in the app that is typed into may hold what an earlier run made, word for word.
        is_elsewhere = source.move.origin.app_before != app
        is_direct = not source.selector.anchors
        length = source.span[1] - source.span[0]
        return is_elsewhere, is_direct, not source.is_part, length, moves.index(source.move)

    return max(_sources(moves, text, hints), key=rank, default=None)


def _sources(moves: list[Move], text: str, hints: Sequence[str]) -> Iterator[_Source]:
    tapped = (move.target.name for move in moves if move.target and move.action.is_input)
    own_words = [*hints, *tapped]
    for move in moves:
        screen = move.before
        for element in () if is_home_screen(move.origin.app_before) else top_content(screen):
            shown = element.text if element.role == "field" else label_of(element)
            span = _span_of(shown, text) if not element.password else None
            number = None if span or element.password else _number_within(shown)
            span = span or (_span_of(number, text) if number else None)
            if span is None or _is_among(text[span[0] : span[1]], own_words):
                continue
            selector = _selector(screen, element)
            if selector and (_DATA.search(shown) or _is_wording_carried(screen, element, selector, text)):
                yield _Source(move, element, selector, span, is_part=number is not None)
        if isinstance(move.action, Type):
            own_words.append(move.action.text)


def _number_within(label: str) -> str | None:
    """Such as the code in "Your code is 482913", if reading it again would spell it the same way."""
    if len(runs := re.findall(_DIGITS, label)) == 1 and re.search(standing_alone(runs[0]), label):
        return str(runs[0]) if len(runs[0]) > _SHORTEST else None
    with suppress(StepFailed):
        number = str(number_in(label))
        return (
            number
            if len(number) > _SHORTEST and re.search(standing_alone(re.escape(number)), label)
            else None
        )
    return None


def _is_among(value: str, texts: Sequence[str]) -> bool:
    return any(_span_of(fold(value), fold(text)) for text in texts)


def _is_wording_carried(screen: Screen, element: Element, selector: Selector, text: str) -> bool:
    """Buttons, headings and single words are the app's own, and match what is typed by chance."""
    label = label_of(element)
    if element is heading_of(screen) or not (element.role == "field" or is_plain_text(screen, element)):
        return False
    return not selector.anchors and (" " in label or label == text.strip())


def _selector(screen: Screen, element: Element) -> Selector | None:
    selector = value_selector(screen, element)
    if selector is not None and not selector.anchors:
        return selector
    pattern = pattern_of(element)
    if pattern and [match.element for match in find(screen, pattern, "look")] == [element]:
        return pattern
    if selector is None or not all(is_stable(a.text) for a in selector.anchors.values() if a.text):
        return None
    # The row below another is whichever happens to be there.
    return selector if selector.in_row or not in_rows(element) else None


def _read(source: _Source, spelling: str, moves: list[Move]) -> Move:
    taken = {move.action.into for move in moves if isinstance(move.action, Read)} | GENERATED.keys()
    stem = _name_for(source, spelling)
    names = (stem if count == 1 else f"{stem}_{count}" for count in range(1, len(taken) + 2))
    name = next(name for name in names if name not in taken)
    # A code keeps its leading zeros only as text.
    is_code = re.findall(_DIGITS, label_of(source.element)) == [spelling]
    how = {} if not source.is_part else {"matches": _DIGITS} if is_code else {"as": "number"}
    read = Read.model_validate({"from": source.selector, "into": name} | how)
    move = added(read, source.move.before, source.move.origin.app_before)
    return replace(move, origin=replace(move.origin, value=spelling), gives={spelling: name})


def _name_for(source: _Source, spelling: str) -> str:
    selector = source.selector
    shape = next((name for name, pattern in _SHAPES.items() if re.fullmatch(pattern, spelling)), "")
    captions = [anchor.text or "" for anchor in selector.anchors.values()]
    captions += _NUMBER_NAMES.findall(fold(label_of(source.element)))
    for caption in (selector.id or "", selector.text or "", "" if source.is_part else shape, *captions):
        words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", caption).lower())
        if 0 < len(words := [word for word in words if word not in _EMPTY_WORDS]) <= 3:
            return "_".join(words)
    return "number" if source.is_part else "value"
