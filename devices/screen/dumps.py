"""Reading a tree dump of either platform, from a phone or from a file."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lxml import etree

from devices.errors import InvalidInput
from devices.screen import android, ios
from devices.screen.model import Screen
from devices.screen.nodes import MOST_DEPTH, Node

MOST_BYTES = 32_000_000

_REFERENCE = "&#(?:x[0-9a-fA-F]{1,6}|[0-9]{1,7});"
# Starting with a literal makes the search of a large dump far faster than `(...)+` would be.
_CHARACTER_REFERENCES = re.compile(f"{_REFERENCE}(?:{_REFERENCE})*")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TEXT_ATTRIBUTES = frozenset(
    {"text", "content-desc", "hint", "name", "label", "value", "placeholderValue", "tooltip-text"}
)


def read_dump(path: Path) -> Screen:
    try:
        with path.open("rb") as file:
            return parse_dump(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise InvalidInput(f"{path}: cannot be read: {error.strerror}.") from None
    except InvalidInput as error:
        raise InvalidInput(f"{path}: {error}") from None


def parse_dump(source: str | bytes, scale: float = 1) -> Screen:
    """Android XML, or WebDriverAgent's XML or JSON. `scale` is pixels for each of the dump's units."""
    if len(source) > MOST_BYTES:
        raise InvalidInput(f"the dump is larger than the limit of {MOST_BYTES // 1_000_000} MB.")
    text = (source if isinstance(source, str) else _decode(source)).strip()
    if text.startswith("{"):
        document = _load_json(text)
        if isinstance(document, str):
            return parse_dump(document, scale)
        return ios.build(ios.node_from_json(document), text, scale)
    root = Node.from_xml(_load_xml(text))
    if root.tag == "AppiumAUT" and root.children:
        root = root.children[0]
    if root.tag.startswith("XCUIElementType"):
        return ios.build(root, text, scale)
    if root.tag == "hierarchy":
        return android.build(root, text)
    raise InvalidInput(f"this is not a screen dump: its root is <{root.tag}>, not <hierarchy>.")


def with_text_replaced(screen: Screen, replace: Callable[[str], str]) -> Screen:
    """The same screen, its source included, with `replace` applied to every label and value."""

    def replace_in(node: dict[str, Any]) -> dict[str, Any]:
        return {
            key: replace(value) if key in _TEXT_ATTRIBUTES and isinstance(value, str) else value
            for key, value in node.items()
        }

    if screen.source.startswith("{"):
        return parse_dump(json.dumps(json.loads(screen.source, object_hook=replace_in)), screen.scale)
    root = _load_xml(screen.source)
    for element in root.iter("*"):
        for key in _TEXT_ATTRIBUTES.intersection(element.keys()):
            element.set(key, replace(element.get(key, "")))
    return parse_dump(etree.tostring(root, encoding="unicode"), screen.scale)


def _decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InvalidInput(
            f"line {line} has a byte (0x{error.object[error.start]:02X}) that is not valid in the "
            f"file's encoding, {error.encoding.upper()}; save the file as UTF-8."
        ) from None


def _load_json(text: str) -> object:
    try:
        # A hook in Python lets other threads run while a large tree is read.
        document = json.loads(text, object_hook=lambda node: node)
    except ValueError as error:
        raise InvalidInput(f"the dump is not valid JSON: {error}.") from None
    except RecursionError:
        raise InvalidInput(f"the tree is nested deeper than the limit of {MOST_DEPTH}.") from None
    return document if "type" in document else document.get("value")


def _load_xml(text: str) -> etree._Element:
    if not text.startswith("<"):
        cause = f"it starts with {text[:40]!r}" if text else "it is empty"
        raise InvalidInput(f"this is not a screen dump: {cause}.")
    if "<!DOCTYPE" in text:
        raise InvalidInput("this is not a screen dump: it has a DOCTYPE.")
    # `uiautomator dump /dev/tty` prints a sentence after the document.
    text = _CHARACTER_REFERENCES.sub(_mend_references, text[: text.rfind(">") + 1])
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        if text.count("</hierarchy>") > 1 or text.count("<?xml") > 1:
            raise InvalidInput("the file holds more than one XML document; keep one dump a file.") from None
        if "depth" in str(error.msg):
            raise InvalidInput(f"the tree is nested deeper than the limit of {MOST_DEPTH}.") from None
        raise InvalidInput(f"the dump is cut short or is not valid XML: {error.msg}.") from None


def _mend_references(run: re.Match[str]) -> str:
    """Some phones write an emoji as two UTF-16 halves, or a control character, which XML forbids."""
    numbers = (int(n[1:], 16) if n[0] == "x" else int(n) for n in run[0][2:-1].split(";&#"))
    halves = "".join(chr(n) if n <= 0x10FFFF else "\ufffd" for n in numbers)
    whole = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(f"&#{ord(character)};" for character in _NOT_XML.sub("\ufffd", whole))
