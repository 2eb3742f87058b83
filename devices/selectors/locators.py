"""The text to copy for an element: a macro step, or a locator for another tool."""

from typing import Literal

from devices.screen.model import Element, Screen
from devices.screen.outline import outline_of
from devices.selectors.attributes import KIND, Terms, attributes_of
from devices.selectors.maestro import maestro_selector
from devices.selectors.naming import best_selector
from devices.selectors.xpath import xpath_of

Tool = Literal["Macro step", "uiautomator2", "Appium", "Maestro"]

_UI_SELECTOR = {"resource-id": "resourceId", "content-desc": "description", "text": "text", KIND: "className"}


def tools_for(screen: Screen) -> tuple[Tool, ...]:
    if screen.platform == "ios":
        return ("Macro step", "Appium", "Maestro")
    return ("Macro step", "uiautomator2", "Appium", "Maestro")


def locator(screen: Screen, element: Element, tool: Tool) -> str:
    """One line that finds the element, and no other on this screen. `tool` is one of `tools_for(screen)`."""
    if not element.visible and tool in ("Macro step", "Maestro"):
        # A step could only name its place, where a tap would land on something else.
        return "# This element does not show; bring it onto the screen, and copy again."
    writers = {
        "Macro step": _macro_step,
        "uiautomator2": _uiautomator2,
        "Appium": _appium,
        "Maestro": _maestro,
    }
    return writers[tool](screen, element)


def _macro_step(screen: Screen, element: Element) -> str:
    if element.role == "field":
        step = f'type: {{into: {best_selector(screen, element, "type")}, text: ""}}'
    elif _takes_taps(screen, element):
        step = f"tap: {best_selector(screen, element)}"
    else:
        step = f"see: {best_selector(screen, element, 'look')}"
    # Text from the screen must not be read as a parameter or a secret.
    return f"- {step.replace('${', '$${')}"


def _maestro(screen: Screen, element: Element) -> str:
    selector = maestro_selector(screen, element)
    # Only a tap takes a point.
    is_tap = _takes_taps(screen, element) or selector.startswith("{point:")
    return f"- {'tapOn' if is_tap else 'assertVisible'}: {selector}"


def _takes_taps(screen: Screen, element: Element) -> bool:
    item = outline_of(screen).item_of(element)
    return element.is_control or (item is not None and item.element.is_control)


def _uiautomator2(screen: Screen, element: Element) -> str:
    if terms := _best_terms(screen, element):
        return f"d({', '.join(f'{_UI_SELECTOR[name]}={_python(value)}' for name, value in terms.items())})"
    return f"d.xpath({_python(xpath_of(screen, element))})"


def _appium(screen: Screen, element: Element) -> str:
    terms = _best_terms(screen, element)
    native = terms and (_on_android(terms) if screen.platform == "android" else _on_ios(terms))
    strategy, value = native or ("XPATH", xpath_of(screen, element))
    return f"driver.find_element(AppiumBy.{strategy}, {_python(value)})"


def _best_terms(screen: Screen, element: Element) -> Terms | None:
    return next(attributes_of(screen).unique_terms(element), None)


def _on_android(terms: Terms) -> tuple[str, str] | None:
    if list(terms) == ["content-desc"]:
        return "ACCESSIBILITY_ID", terms["content-desc"]
    # Appium puts the app's package before a bare id, such as Compose and React Native give.
    if list(terms) == ["resource-id"] and ":id/" in terms["resource-id"]:
        return "ID", terms["resource-id"]
    # Its parser of UiSelector code knows only some of Java's escapes.
    if all(value.isprintable() and not {'"', "\\"} & set(value) for value in terms.values()):
        calls = "".join(f'.{_UI_SELECTOR[name]}("{value}")' for name, value in terms.items())
        return "ANDROID_UIAUTOMATOR", f"new UiSelector(){calls}"
    return None


def _on_ios(terms: Terms) -> tuple[str, str] | None:
    if list(terms) == ["name"]:
        return "ACCESSIBILITY_ID", terms["name"]
    if not all(map(str.isprintable, terms.values())):
        return None
    escapes = str.maketrans({'"': '\\"', "\\": "\\\\"})
    tests = (
        f'{"type" if name == KIND else name} == "{text.translate(escapes)}"' for name, text in terms.items()
    )
    return "IOS_PREDICATE", " AND ".join(tests)


def _python(text: str) -> str:
    written = repr(text)
    return written if {'"', "'"} & set(text) else f'"{written[1:-1]}"'
