"""The meaning of an Android dump, from uiautomator, uiautomator2 or Appium."""

import re
from collections.abc import Iterator
from functools import lru_cache

from devices.errors import InvalidInput
from devices.screen.geometry import Box
from devices.screen.model import TOGGLES, Element, Layer, Role, Screen, Window
from devices.screen.nodes import Node

# Tried in order on the end of the class name, so that subclasses such as AppCompatButton are known too.
_ROLES: tuple[tuple[str, Role], ...] = (
    ("EditText|AutoCompleteTextView|SearchAutoComplete", "field"),
    ("Switch|SwitchCompat|SwitchMaterial|ToggleButton", "switch"),
    ("CheckBox", "checkbox"),
    ("RadioButton", "radio"),
    ("Button", "button"),
    (r"\$Tab|TabView", "tab"),
    ("Spinner", "dropdown"),
    ("SeekBar|RatingBar|Slider", "slider"),
    ("NumberPicker", "picker"),
    ("ProgressBar|ProgressIndicator", "progress"),
    ("WebView", "web"),
    ("ListView|GridView|RecyclerView|ScrollView|ViewPager2?", "list"),
    ("ImageView|Image", "image"),
    ("TextView", "text"),
)
_BOUNDS = re.compile(r"\[(-?\d{1,10}),(-?\d{1,10})\]\[(-?\d{1,10}),(-?\d{1,10})\]")
_KEYBOARD_PACKAGE = re.compile(r"inputmethod|keyboard|honeyboard|swiftkey|\.ime\b|\.input")
_DIALOG_IDS = frozenset({"parentPanel", "alertTitle", "buttonPanel", "design_bottom_sheet", "grant_dialog"})
_EVERYWHERE = Box(0, 0, 1 << 30, 1 << 30)
_THICKEST_BAR = 0.2
"""Of a bar's own length."""


def build(hierarchy: Node, source: str) -> Screen:
    roots = [_element(node, _EVERYWHERE, in_control=False) for node in hierarchy.children]
    if not any(element.visible for root in roots for element in _walk(root)):
        raise InvalidInput("the dump has no visible elements, so the capture failed; take it again.")
    box = Box(0, 0, max(root.box.right for root in roots), max(root.box.bottom for root in roots))
    windows = [Window(root, _layer(root, roots)) for root in roots if root.visible or root.children]
    # The dump's order says nothing of stacking, but a window on top of another is the smaller one.
    windows.sort(key=lambda window: (window.layer, -window.root.box.area))
    return Screen("android", windows, box, source)


def _element(node: Node, clip: Box, in_control: bool) -> Element:
    get = node.attributes.get
    kind = get("class") or node.tag
    role = _role(kind)
    box = _bounds(node).clip(clip)
    scrollable = get("scrollable") == "true"
    # Compose marks a clickable view's role with an inert child; a button outside any control is a real one.
    clickable = get("clickable") == "true" or (role in ("button", "tab") and not in_control)
    checkable = get("checkable") == "true" or (role in TOGGLES and not in_control)
    holds_rows = role in ("list", "web") or (scrollable and role == "group")
    rows_take_taps = clickable and kind.endswith(("ListView", "GridView"))
    long_clickable = get("long-clickable") == "true"
    if holds_rows:
        role, clickable, long_clickable = ("web" if role == "web" else "list"), False, False
    elif checkable and role not in TOGGLES:
        role = "checkbox"
    elif (clickable or long_clickable) and role in ("group", "text", "image"):
        role = "button"

    text, hint, password = get("text", ""), get("hint", ""), get("password") == "true"
    if role == "field" and (text == hint or get("showing-hint") == "true"):
        text, hint = "", hint or text
    elif password:
        text = "•" * len(text)

    inner_clip = box if holds_rows else clip
    in_control = (in_control or clickable or checkable) and not holds_rows
    children = [_element(child, inner_clip, in_control) for child in node.children]
    if rows_take_taps:
        for row in children:
            _make_control(row, "button")
    if any(child.clickable and not child.selected for child in children):
        # The selected tab of a tab bar stops being clickable.
        for child in children:
            if child.selected and child.role == "group":
                _make_control(child, "tab")

    order = get("drawing-order", "")
    return Element(
        role=role,
        kind=kind,
        box=box,
        text=text,
        description=get("content-desc", ""),
        hint=hint,
        id=get("resource-id", "").rpartition(":id/")[2],
        package=get("package", ""),
        visible=box.area > 0 and "false" not in (get("visible-to-user"), get("displayed")),
        enabled=get("enabled") != "false",
        clickable=clickable,
        long_clickable=long_clickable,
        scrollable=scrollable,
        checked=get("checked") == "true" if checkable else None,
        selected=get("selected") == "true",
        focused=get("focused") == "true",
        password=password,
        drawing_order=int(order) if order.isdecimal() and len(order) < 10 else 0,
        properties=node.attributes,
        children=children,
    )


def _make_control(element: Element, role: Role) -> None:
    if element.role in ("group", "text", "image"):
        element.role, element.clickable = role, True


@lru_cache(maxsize=1024)
def _role(kind: str) -> Role:
    return next((role for ending, role in _ROLES if re.search(f"(?:{ending})$", kind)), "group")


def _bounds(node: Node) -> Box:
    found = _BOUNDS.fullmatch(node.attributes.get("bounds", "[0,0][0,0]"))
    if found is None:
        written = node.attributes["bounds"][:40]
        raise InvalidInput(f"an element's bounds are {written!r}, not [left,top][right,bottom].")
    return Box(int(found[1]), int(found[2]), int(found[3]), int(found[4]))


def _walk(element: Element) -> Iterator[Element]:
    pending = [element]
    while pending:
        yield (current := pending.pop())
        pending.extend(current.children)


def _layer(root: Element, roots: list[Element]) -> Layer:
    if _is_bar(root):
        return Layer.SYSTEM_BAR
    by_id = {element.id: element for element in _walk(root)}
    others = [other for other in roots if other is not root and not _is_bar(other)]
    if keys := by_id.get("inputArea"):
        is_keyboard = keys.properties["resource-id"] == "android:id/inputArea"
    else:
        beside_an_app = any(other.package != root.package for other in others)
        is_keyboard = beside_an_app and _KEYBOARD_PACKAGE.search(root.package) is not None
    if is_keyboard:
        # A keyboard's window can span the screen while only its keys take touches.
        root.box = keys.box if keys else root.box
        return Layer.KEYBOARD
    if not _DIALOG_IDS.isdisjoint(by_id) or "permissioncontroller" in root.package:
        return Layer.DIALOG
    if any(other.box.area > root.box.area and other.box.clip(root.box) == root.box for other in others):
        return Layer.POPUP
    # Android leaves the windows behind a modal one out of the dump.
    return Layer.DIALOG if root.box.left > 0 and root.box.top > 0 and not others else Layer.APP


def _is_bar(root: Element) -> bool:
    short, long = sorted((root.box.width, root.box.height))
    return root.package == "com.android.systemui" and short <= long * _THICKEST_BAR
