"""The meaning of a WebDriverAgent source, in its XML or JSON form."""

import math

from devices.errors import InvalidInput
from devices.screen.geometry import Box
from devices.screen.model import TOGGLES, Element, Layer, Role, Screen, Window
from devices.screen.nodes import MOST_DEPTH, Node

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("Button", "Cell", "Icon", "Key", "MenuItem", "MenuButton"), "button"),
    **dict.fromkeys(("TextField", "SecureTextField", "SearchField", "TextView"), "field"),
    **dict.fromkeys(("Switch", "Toggle"), "switch"),
    **dict.fromkeys(("Table", "CollectionView", "ScrollView"), "list"),
    **dict.fromkeys(("ActivityIndicator", "ProgressIndicator"), "progress"),
    "Link": "link",
    "CheckBox": "checkbox",
    "RadioButton": "radio",
    "Tab": "tab",
    "PopUpButton": "dropdown",
    "Slider": "slider",
    "PickerWheel": "picker",
    "WebView": "web",
    "Image": "image",
    "StaticText": "text",
}
_OWN_WINDOWS = {
    "Alert": Layer.DIALOG,
    "Sheet": Layer.DIALOG,
    "Popover": Layer.DIALOG,
    "Keyboard": Layer.KEYBOARD,
    "StatusBar": Layer.SYSTEM_BAR,
}
_XML_NAMES = {"isEnabled": "enabled", "isVisible": "visible", "isAccessible": "accessible"}
_FALSE = ("false", "0", "False")
_TRUE = ("true", "1", "True")


def node_from_json(value: object, depth: int = 0) -> Node:
    """A JSON source in the shape of the XML one."""
    if depth > MOST_DEPTH:
        raise InvalidInput(f"the tree is nested deeper than the limit of {MOST_DEPTH}.")
    if not isinstance(value, dict) or "type" not in value or not isinstance(value.get("rect"), dict):
        raise InvalidInput("this is not a WebDriverAgent source: an element has no type or no rect.")
    attributes = {
        _XML_NAMES.get(key, key): str(item).encode(errors="replace").decode()
        for key, item in (value | value["rect"]).items()
        if isinstance(item, str | int | float)
    }
    attributes.setdefault("rawIdentifier", "")
    children = value.get("children") or []
    if not isinstance(children, list):
        raise InvalidInput("this is not a WebDriverAgent source: an element's children are not a list.")
    return Node(str(value["type"]), attributes, [node_from_json(child, depth + 1) for child in children])


def build(application: Node, source: str, scale: float) -> Screen:
    box = _box(application, scale)
    windows: list[Window] = []
    root = _element(application, box, scale, windows, parent_kind="")
    if not box.area or not (root.children or windows):
        raise InvalidInput("the dump has no visible elements, so the capture failed; take it again.")
    windows.sort(key=lambda window: window.layer)
    for keyboard in (window.root for window in windows if window.layer is Layer.KEYBOARD):
        _keep_what_is_under(keyboard.box, root)
    return Screen("ios", [Window(root, Layer.APP), *windows], box, source, scale)


def _element(node: Node, clip: Box, scale: float, windows: list[Window], parent_kind: str) -> Element:
    get = node.attributes.get
    kind = node.tag.removeprefix("XCUIElementType")
    box = _box(node, scale).clip(clip)
    traits = get("traits", "")
    label, value, hint = get("label", ""), get("value", ""), get("placeholderValue", "")
    # `name` is the identifier if there is one, and otherwise repeats the label.
    id = get("rawIdentifier", "" if get("name") == label else get("name", ""))
    role = _role(node, kind, parent_kind)

    children = []
    for child_node in node.children:
        child = _element(child_node, box if role == "list" else clip, scale, windows, kind)
        if child.kind in _OWN_WINDOWS and child.visible:
            windows.append(Window(child, _OWN_WINDOWS[child.kind]))
        else:
            children.append(child)

    checked = value in _TRUE if role in TOGGLES else None
    selected = "Selected" in traits or (role in ("button", "tab") and value == "1")
    if checked is not None or (selected and value == "1") or (role == "field" and value == hint):
        value = ""
    if kind in ("Application", "Window") or (role == "group" and _repeats_children(node)):
        label = ""
    if role == "text" and value in ("", label):
        label, value = "", label
    password = kind == "SecureTextField"
    return Element(
        role=role,
        kind=kind,
        box=box,
        text="•" * len(value) if password and (hint or value.startswith("•")) else value,
        description=label,
        hint=hint,
        id=id,
        visible=box.area > 0 and get("visible") not in _FALSE and not _is_scroll_bar(node, kind),
        enabled=get("enabled") not in _FALSE,
        clickable=role in ("button", "link", "tab", "dropdown"),
        scrollable=role == "list",
        checked=checked,
        selected=selected,
        focused=get("isFocused") in _TRUE,
        password=password,
        properties=node.attributes,
        children=children,
    )


def _keep_what_is_under(keyboard: Box, element: Element) -> None:
    """iOS calls what the keyboard hides invisible. It is only covered, and a step can uncover it."""
    for child in element.children:
        child.visible |= element.visible and child.box.area > 0 and child.box.centre.y >= keyboard.top
        _keep_what_is_under(keyboard, child)


def _role(node: Node, kind: str, parent_kind: str) -> Role:
    if kind == "Button" and parent_kind in ("TabBar", "SegmentedControl"):
        return "tab"
    get = node.attributes.get
    if kind in ("Other", "Image", "StaticText") and "Button" in get("traits", ""):
        return "button"
    if kind == "Other" and get("label") and not get("traits"):
        # React Native's touchables are accessible views with no traits. Older sources lack the flag.
        accessible = get("accessible")
        if accessible in _TRUE or (accessible is None and not node.children):
            return "button"
    return _ROLES.get(kind, "group")


def _repeats_children(node: Node) -> bool:
    """React Native labels each wrapper with the joined labels of everything in it."""
    label = node.attributes.get("label", "")
    pending = list(node.children) if label else []
    words = set(label.replace(",", " ").split())
    while pending and words:
        child = pending.pop()
        words.difference_update(child.attributes.get("label", "").replace(",", " ").split())
        pending.extend(child.children)
    return not words


def _is_scroll_bar(node: Node, kind: str) -> bool:
    return kind == "Other" and " scroll bar, " in node.attributes.get("label", "")[:30]


def _box(node: Node, scale: float) -> Box:
    try:
        x, y, width, height = (float(node.attributes.get(key, 0)) for key in ("x", "y", "width", "height"))
    except ValueError as error:
        raise InvalidInput(f"an element's position is not a number: {error}.") from None
    edges = [edge * scale for edge in (x, y, x + width, y + height)]
    # An element that is not laid out reports an infinite origin.
    return Box(*map(round, edges)) if all(map(math.isfinite, edges)) else Box(0, 0, 0, 0)
