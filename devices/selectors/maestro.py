"""A Maestro selector for an element. Maestro reads each text and id as a regex, in any case."""

import re
from collections.abc import Iterator
from itertools import islice

import yaml

from devices.screen.model import Element, Screen
from devices.selectors.attributes import LOST_EMOJI, is_content
from devices.selectors.naming import is_stable

_TEXTS = {"android": ("text", "content-desc", "hint"), "ios": ("label", "value", "placeholderValue")}
_SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|]")
_MOST_LABELS = 8

_Patterns = dict[str, str]


def maestro_selector(screen: Screen, element: Element) -> str:
    """One line of YAML, for after a command's colon."""
    by_order = None
    # A row with no name of its own is tapped through a label in it.
    labels = (inner for inner in screen.subtree(element)[1:] if inner.labels and _taps(inner, element))
    for target in (element, *islice(labels, _MOST_LABELS)):
        for patterns in _candidates(screen, target):
            found = _matches(screen, patterns)
            index = next((i for i, match in enumerate(found) if _taps(match, element)), None)
            if index is not None and len(found) == 1:
                return _quoted(patterns["text"]) if list(patterns) == ["text"] else _map(patterns)
            if index is not None and by_order is None:
                by_order = _map(patterns, f"index: {index}")
    x, y = element.box.scaled(1 / screen.scale).centre
    return by_order or _map({"point": f"{max(0, x)},{max(0, y)}"})


def _taps(inner: Element, element: Element) -> bool:
    """Whether a tap on `inner` goes to `element`, and not to another control inside it."""
    if inner is element or not element.contains(inner):
        return inner is element
    between = (e for e in (inner, *inner.ancestors()) if e.depth > element.depth)
    return (
        element.is_control and element.box.holds(inner.box.centre) and not any(e.is_control for e in between)
    )


def _candidates(screen: Screen, element: Element) -> Iterator[_Patterns]:
    values = (element.properties.get(n, "") for n in _TEXTS[screen.platform] if not is_content(element, n))
    texts = [value for value in dict.fromkeys(values) if value.strip()]
    ids = [{"id": _escaped(element.id)}] if element.id else []
    yield from ({"text": _pattern(screen, text)} for text in texts if is_stable(text))
    yield from ids
    yield from ({"text": _pattern(screen, text)} for text in texts if not is_stable(text))
    yield from (id | {"text": _pattern(screen, text)} for id in ids for text in texts)


def _escaped(text: str) -> str:
    """This also breaks up `${`, which Maestro would run as JavaScript."""
    return _SPECIAL.sub(r"\\\g<0>", text)


def _pattern(screen: Screen, text: str) -> str:
    return ".+".join(map(_escaped, LOST_EMOJI.split(text) if screen.platform == "android" else [text]))


def _matches(screen: Screen, patterns: _Patterns) -> list[Element]:
    """What Maestro would find, in the order of its `index`."""
    found = list(screen.visible)
    if "id" in patterns:
        id = re.compile(patterns["id"], re.IGNORECASE | re.DOTALL).fullmatch
        found = [e for e in found if e.id and (id(e.id) or id(e.id.rpartition("/")[2]))]
    if pattern := patterns.get("text"):
        text, names = re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch, _TEXTS[screen.platform]
        found = [
            element
            for element in found
            if any(
                text(form) or form == pattern
                for value in map(element.properties.get, names)
                if value
                for form in (value, value.replace("\n", " "))
            )
        ]
    deepest = [
        e for e, after in zip(found, [*found[1:], None], strict=False) if not (after and e.contains(after))
    ]
    return sorted(deepest, key=lambda element: (element.box.top, element.box.left))


def _map(patterns: _Patterns, *more: str) -> str:
    return "{" + ", ".join([*(f"{key}: {_quoted(value)}" for key, value in patterns.items()), *more]) + "}"


def _quoted(text: str) -> str:
    style = "'" if "\\" in text and text.isprintable() else '"'
    return yaml.safe_dump(text, default_style=style, allow_unicode=True, width=1 << 30).rstrip("\n")
