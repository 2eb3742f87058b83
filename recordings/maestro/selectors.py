"""A Maestro selector as Tapdeck's."""

import re
from typing import Any

from devices.screen.text import fold, quoted
from devices.selectors.selector import STATES
from recordings.document import Node
from recordings.fields import code
from recordings.maestro.context import Context
from recordings.maestro.patterns import id_filter, is_meant_as_regex, text_filter
from recordings.maestro.syntax import FILTERS, TAP_OPTIONS, Unsupported, options_of, truth
from recordings.maestro.variables import MARKED, template

_PLACES = {"below": "below", "above": "above", "leftOf": "left_of", "rightOf": "right_of"}
_POINT = re.compile(r"\s*([0-9]{1,6})\s*(%?)\s*,\s*([0-9]{1,6})\s*(%?)\s*")


def target_of(context: Context, options: dict[str, Node]) -> Any:
    """For a step that needs one element, where Maestro takes the first of several."""
    if "point" in options:
        point = point_of(context, options["point"], "point")
        if not options.keys() & FILTERS:
            return point
        if point != {"point": "50%, 50%"}:
            return _picking(_filters(context, options)) | {"at": point["point"]}
    return _picking(_filters(context, options))


def sight_of(context: Context, options: dict[str, Node]) -> Any:
    """For a step that only asks whether there is a match."""
    context.leave_out(options, (*TAP_OPTIONS, "start", "end"), "Maestro ignores it here")
    selector = _filters(context, options)
    # With `pick`, relations hold as loosely as Maestro's do.
    return _picking(selector) if selector.keys() & {*_PLACES.values(), "inside"} else _short(selector)


def point_of(context: Context, node: Node, key: str) -> dict[str, str]:
    text = context.variables.constant(node, key)
    found = _POINT.fullmatch(text)
    unit = "%" if "%" in text else ""
    if not found or (unit and max(int(found[1]), int(found[3])) > 100):
        raise node.error(f"{code(key)} must be a place such as `50%,80%` or `540,1920`, not {quoted(text)}.")
    return {"point": f"{found[1]}{unit}, {found[3]}{unit}"}


def _filters(context: Context, options: dict[str, Node], is_anchor: bool = False) -> dict[str, Any]:
    selector: dict[str, Any] = {}
    if "css" in options:
        raise Unsupported("`css` needs a web browser.")
    if "traits" in options:
        raise Unsupported("Tapdeck does not find elements by `traits`.")
    for key, convert in (("text", text_filter), ("id", id_filter)):
        if key in options:
            pattern = _pattern(context, options[key], key)
            selector |= {name: template(value) for name, value in convert(pattern).items()}
    selector |= {key: truth(options[key], key) for key in STATES if key in options}
    selector |= _size(context, options)
    for key, name in (*_PLACES.items(), ("containsChild", "parent_of")):
        if key in options:
            selector[name] = _anchor(context, options[key])
    if descendants := options.get("containsDescendants"):
        if not isinstance(descendants.value, list):
            raise descendants.error("`containsDescendants` must be a list of selectors.")
        selector["holds"] = [_anchor(context, node) for node in descendants.value]
    if is_anchor:
        context.leave_out(options, ("childOf",), "Maestro ignores it within another relation")
    elif "childOf" in options:
        selector["inside"] = _picking(_filters(context, options_of(options["childOf"])))
    if "index" in options:
        selector["pick"] = int(context.number(options["index"], "index"))
    return selector


def _size(context: Context, options: dict[str, Node]) -> dict[str, object]:
    sizes = {key: int(context.number(options[key], key)) for key in ("width", "height") if key in options}
    if not sizes:
        context.leave_out(options, ("tolerance",), "there is no size for it to apply to")
    slack = int(context.number(options["tolerance"], "tolerance")) if "tolerance" in options else 0
    return {key: f"{max(0, size - slack)}-{size + slack}" if slack else size for key, size in sizes.items()}


def _pattern(context: Context, node: Node, key: str) -> str:
    variables = context.variables
    pattern = variables.text(node, key)
    if not fold(pattern):
        raise Unsupported(f"{code(key)} is empty, and a macro's selector cannot be.")
    # In a macro a parameter stands for itself, so one that holds a regex is written out.
    if any(is_meant_as_regex(variables.known(found[0])) for found in MARKED.finditer(pattern)):
        pattern = variables.known(pattern)
    for name in MARKED.findall(pattern):
        if is_meant_as_regex(variables.params.get(name) or ""):
            raise Unsupported(f"{code(name)} holds a regular expression, and a parameter stands for itself.")
        variables.in_patterns.add(name)
    return pattern


def _anchor(context: Context, node: Node) -> Any:
    return _short(_filters(context, options_of(node), is_anchor=True))


def _picking(selector: dict[str, Any]) -> dict[str, Any]:
    return selector | {"pick": selector.get("pick", "first")}


def _short(selector: dict[str, Any]) -> Any:
    return selector["text"] if list(selector) == ["text"] else selector
