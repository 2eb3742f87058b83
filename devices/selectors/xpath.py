"""An XPath that finds one element in Appium's or uiautomator2's tree, where tags are class names."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from devices.screen.model import Element, Screen
from devices.selectors.attributes import KIND, Attributes, Terms, attributes_of
from devices.selectors.naming import is_stable

_TAG = re.compile(r"(?!node$)[A-Za-z_]\w*(\.\w+)*", re.ASCII)
_MOST_LANDMARKS = 200
"""How many elements to try at each level of the tree."""


def xpath_of(screen: Screen, element: Element) -> str:
    """By its own attributes, else from the nearest element that has unique ones, else from its window."""
    attributes = attributes_of(screen)
    if own := _by_attributes(attributes, element):
        return own
    down = ""
    for top in (element, *element.ancestors()):
        if start := _by_landmark(attributes, top):
            return start + down
        if top.parent is None:
            break
        down = _step(attributes, top, top.parent.children) + down
    return _window(attributes, element.window.root) + down


def literal(text: str) -> str:
    """XPath 1.0 has no escapes, so text with both kinds of quote must be put together."""
    for quote in "\"'":
        if quote not in text:
            return f"{quote}{text}{quote}"
    return "concat(" + ", '\"', ".join(f'"{part}"' for part in text.split('"')) + ")"


def _by_attributes(attributes: Attributes, element: Element) -> str | None:
    # Each tool respells a class such as `ActionBar$Tab` in its own way.
    usable = (terms for terms in attributes.unique_terms(element) if _TAG.fullmatch(terms.get(KIND, "any")))
    terms = next(usable, None)
    return f"//{terms.get(KIND, '*')}{_test(terms)}" if terms else None


def _test(terms: Terms) -> str:
    tests = [f"@{name}={literal(value)}" for name, value in terms.items() if name != KIND]
    return f"[{' and '.join(tests)}]" if tests else ""


def _by_landmark(attributes: Attributes, top: Element) -> str | None:
    """A path to `top` from itself or from something in it, as to a row from its title."""
    if own := _by_attributes(attributes, top):
        return own
    inside = islice(_outside_lists(top), _MOST_LANDMARKS)
    for landmark in sorted(inside, key=lambda e: not any(map(is_stable, e.labels))):
        if landmark.visible and (start := _by_attributes(attributes, landmark)):
            return start + "/.." * (landmark.depth - top.depth)
    kind = attributes.kind(top)
    return f"//{kind}" if attributes.is_only_one_of_its_kind(top) and _TAG.fullmatch(kind) else None


def _outside_lists(element: Element) -> Iterator[Element]:
    """What is under it. A list's rows come and go, so they are landmarks only for their own parts."""
    for child in () if element.role == "list" else element.children:
        yield child
        yield from _outside_lists(child)


def _step(attributes: Attributes, element: Element, siblings: Sequence[Element], test: str = "") -> str:
    kind = attributes.kind(element)
    tag = kind if _TAG.fullmatch(kind) else "*"
    alike = [sibling for sibling in siblings if tag in ("*", attributes.kind(sibling))]
    place = f"[{alike.index(element) + 1}]" if len(alike) > 1 else ""
    return f"/{tag}{test}{place}"


def _window(attributes: Attributes, root: Element) -> str:
    """Windows come in no fixed order, so one is told from the others by where it lies."""
    is_android = attributes.screen.platform == "android"
    names = ("package", "bounds") if is_android else ("x", "y", "width", "height")
    terms = {name: root.properties[name] for name in names if name in root.properties}
    roots = [window.root for window in attributes.screen.windows]
    if is_android and len(roots) == 1:
        terms = {name: value for name, value in terms.items() if name == "package"}
    twins = [other for other in roots if terms.items() <= other.properties.items()]
    return ("/hierarchy" if is_android else "/") + _step(attributes, root, twins, _test(terms))
