"""Runs a copied locator against a screen's source, as its own tool would.

XPath goes through lxml and uiautomator2's PageSource. The other strategies, which run on a phone or in
Maestro, are imitated here on the raw source, apart from the code that writes them.
"""

import json
import re
from functools import lru_cache
from types import SimpleNamespace

import yaml
from lxml import etree
from uiautomator2.xpath import PageSource, XPath, safe_xmlstr

from devices.screen.dumps import _load_xml
from devices.screen.geometry import Point
from devices.selectors.matching import find
from recordings.templates import fill, names_in
from recordings.typed import parse_typed_step

ATTRIBUTES = {
    "resourceId": "resource-id",
    "description": "content-desc",
    "className": "class",
    "text": "text",
}
PLACE = ("bounds", "index", "x", "y", "width", "height")


def finds_alone(screen, element, tool, text):
    if tool == "Macro step":
        return _macro_finds(screen, element, text)
    if tool == "Maestro":
        return _maestro_finds(screen, element, text)
    found = _run_python(screen, text)
    return len(found) == 1 and _is(found[0], element)


def _is(node, element):
    same_place = all(node.get(name) == element.properties.get(name) for name in PLACE)
    # Wrappers can share every attribute, but not their depth. iOS dialogs are lifted out of their parents.
    is_android = "bounds" in node.attrib
    return same_place and (not is_android or len(list(node.iterancestors())) == element.depth + 1)


@lru_cache(maxsize=1)
def _appium_tree(screen):
    if screen.source.startswith("{"):
        document = json.loads(screen.source)
        return etree.ElementTree(_from_json(document if "type" in document else document["value"]))
    root = _load_xml(screen.source)
    for node in root.iter("node"):
        node.tag = safe_xmlstr(node.get("class", "")) or "node"
    return root.getroottree()


@lru_cache(maxsize=1)
def _page_source(screen):
    return PageSource(etree.tostring(_load_xml(screen.source), encoding="unicode"))


def _from_json(value):
    kind = "XCUIElementType" + value["type"].removeprefix("XCUIElementType")
    plain = {
        key: str(item) for key, item in (value | value["rect"]).items() if isinstance(item, str | int | float)
    }
    node = etree.Element(kind, plain | {"type": kind})
    node.extend(map(_from_json, value.get("children") or ()))
    return node


def _run_python(screen, text):
    tree = _appium_tree(screen)

    def having(terms):
        return [node for node in tree.iter() if all(node.get(name) == value for name, value in terms.items())]

    def d(**terms):
        return having({ATTRIBUTES[name]: value for name, value in terms.items()})

    def ui_selector(code):
        assert re.fullmatch(r'new UiSelector\(\)(\.\w+\("[^"\\]*"\))+', code)
        return d(**dict(re.findall(r'\.(\w+)\("([^"]*)"\)', code)))

    def predicate(code):
        test = r'(\w+) == "((?:[^"\\]|\\["\\])*)"'
        assert re.fullmatch(f"{test}( AND {test})*", code)
        return having({name: re.sub(r"\\(.)", r"\1", value) for name, value in re.findall(test, code)})

    d.xpath = lambda path: [found.elem for found in XPath(path).all(_page_source(screen))]
    by = SimpleNamespace(
        XPATH=tree.xpath,
        ID=lambda value: d(resourceId=value),
        ACCESSIBILITY_ID=lambda value: having(
            {"name" if screen.platform == "ios" else "content-desc": value}
        ),
        ANDROID_UIAUTOMATOR=ui_selector,
        IOS_PREDICATE=predicate,
    )
    driver = SimpleNamespace(find_element=lambda strategy, value: strategy(value))
    return eval(text, {"__builtins__": {}, "d": d, "driver": driver, "AppiumBy": by})


def _macro_finds(screen, element, text):
    action = parse_typed_step(text).action
    action = action.with_text(lambda words: "unwanted reference" if names_in(words) else fill(words, str))
    purpose = {"tap": "act", "type": "type", "see": "look"}[action.verb]
    found = find(screen, getattr(action, action.selector_field()), purpose)
    return len(found) == 1 and (
        element in (found[0].element, found[0].control)
        or (found[0].control is not None and found[0].control.contains(element))
        or (found[0].point is not None and element.box.holds(found[0].point))
    )


def _maestro_finds(screen, element, text):
    [step] = yaml.safe_load(text)
    [selector] = step.values()
    selector = {"text": selector} if isinstance(selector, str) else selector
    assert "${" not in text
    if "point" in selector:
        return element.box.holds(Point(*(round(int(n) * screen.scale) for n in selector["point"].split(","))))

    def fits(key, values):
        pattern = selector.get(key)
        return pattern is None or any(
            re.fullmatch(pattern, v, re.I | re.S) or v == pattern for v in values if v
        )

    def texts(candidate):
        names = ("text", "hint", "content-desc", "label", "value", "placeholderValue")
        values = [candidate.properties.get(name, "") for name in names]
        return values + [value.replace("\n", " ") for value in values]

    def ids(candidate):
        id = candidate.properties.get("resource-id", candidate.id)
        return id, id.rpartition("/")[2]

    found = [e for e in screen.visible if fits("text", texts(e)) and fits("id", ids(e))]
    found = [e for e in found if not any(other is not e and e.contains(other) for other in found)]
    if "index" in selector:
        found = [sorted(found, key=lambda e: (e.box.top, e.box.left))[selector["index"]]]
    return len(found) == 1 and element.contains(found[0])
