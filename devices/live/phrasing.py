"""The action that a person would write for a gesture."""

import math
from typing import cast

from devices.actions.base import Action
from devices.actions.gestures import Drag
from devices.actions.scroll import Swipe
from devices.actions.switches import Device
from devices.actions.touch import LongPress, Press, Tap
from devices.driver import Key
from devices.screen.geometry import Point
from devices.screen.model import Element, Layer, Screen
from devices.screen.outline import outline_of
from devices.screen.strokes import Direction, main_list
from devices.selectors.naming import best_selector
from devices.selectors.selector import Selector
from devices.video.gestures import HOLD_SECONDS, Gesture

NEEDS_A_LOOK = Selector(text="NEEDS A LOOK: pick the target")
"""It is on no screen, so a replay stops here rather than touch the wrong thing."""
_SYSTEM_KEYS: dict[str, Key] = {"back": "back", "home": "home", "recent_apps": "recents"}
_EDGE, _LEAST_EDGE_SWIPE = 0.04, 0.15
"""Of the screen's shorter side."""
_LARGEST_TARGET = 0.25
_USUAL_HOLD = 1.5


def action_of(gesture: Gesture, screen: Screen | None, zoom: float = 1) -> Action:
    """`screen` is None if there is no telling what was touched. `zoom` turns a point into its units."""
    points = [Point(int(point.x * zoom), int(point.y * zoom)) for point in gesture.points]
    match gesture.kind:
        case "key":
            return Press(key=cast(Key, gesture.text))
        case "rotate":
            return Device.model_validate({"rotation": gesture.text})
        case "wheel":
            return _scroll(wheel_direction(gesture), screen, points[0])
        case "drag":
            return _stroke(gesture, screen, points[0], points[-1])
    target = NEEDS_A_LOOK if screen is None else selector_at(screen, points[0])
    if gesture.kind == "hold":
        seconds = min(30, round(gesture.times[-1] - gesture.times[0], 1))
        return LongPress.model_validate(
            {"target": target} | ({"seconds": seconds} if seconds > _USUAL_HOLD else {})
        )
    element = _named_at(screen, points[0]) if screen else None
    if element and element.window.layer is Layer.SYSTEM_BAR and element.id in _SYSTEM_KEYS:
        return Press(key=_SYSTEM_KEYS[element.id])
    return Tap(target=target)


def selector_at(screen: Screen, point: Point) -> Selector:
    element = _named_at(screen, point)
    if element is None:
        return _place(screen, point)
    # On a slider or a map, it matters where the finger lands.
    is_large = element.box.area > _LARGEST_TARGET * screen.box.area and not element.labels
    if element.role in ("slider", "picker") or (is_large and not element.children):
        return _place(screen, point)
    return best_selector(screen, element)


def wheel_direction(gesture: Gesture) -> Direction:
    right, up = gesture.notches
    return _direction(-right, up)


def rest_of(gesture: Gesture) -> float:
    """How long the finger stayed where it landed."""
    reach = _EDGE / 2 * min(gesture.screen or (0, 0))
    path = zip(gesture.points, gesture.times, strict=True)
    left = next((at for point, at in path if math.dist(point, gesture.points[0]) > reach), gesture.times[-1])
    return left - gesture.times[0]


def _stroke(gesture: Gesture, screen: Screen | None, start: Point, end: Point) -> Action:
    direction, is_picked_up = _direction(end.x - start.x, end.y - start.y), rest_of(gesture) >= HOLD_SECONDS
    if screen is None:
        # A list that is still gliding cannot be pinned down, and need not be.
        if direction in ("up", "down") and not is_picked_up:
            return Swipe(direction=direction)
        return Swipe(direction=direction, on=NEEDS_A_LOOK)
    side, element = min(screen.box.width, screen.box.height), _named_at(screen, start)
    if screen.platform == "ios" and start.x < _EDGE * side and end.x - start.x > _LEAST_EDGE_SWIPE * side:
        return Press(key="back")
    places = {"from": _place(screen, start), "to": _place(screen, end)}
    if element is not None and element.role in ("slider", "picker"):
        return Drag.model_validate(places | {"hold": 0})
    scrolls = _scroller_at(screen, start) is not None
    if is_picked_up and (element is not None or not scrolls):
        ends = {"from": selector_at(screen, start), "to": selector_at(screen, end)}
        return Drag.model_validate(places if ends["from"] == ends["to"] else ends)
    edges = (start.x, start.y, screen.box.right - start.x, screen.box.bottom - start.y)
    under = screen.element_at(start)
    if min(edges) < _EDGE * side or (under is not None and under.window.layer is Layer.SYSTEM_BAR):
        return Swipe.model_validate(places)
    if direction in ("left", "right") and element is not None and element.box.width > screen.box.width / 2:
        return Swipe(direction=direction, on=best_selector(screen, element))
    return _scroll(direction, screen, start) if scrolls else Swipe.model_validate(places)


def _scroll(direction: Direction, screen: Screen | None, point: Point) -> Swipe:
    holder = _scroller_at(screen, point) if screen else None
    if screen is None or holder is None or holder.box == main_list(screen):
        return Swipe(direction=direction)
    return Swipe(direction=direction, on=best_selector(screen, holder))


def _scroller_at(screen: Screen, point: Point) -> Element | None:
    element = screen.element_at(point)
    return next((e for e in (element, *element.ancestors()) if e.scrollable), None) if element else None


def _named_at(screen: Screen, point: Point) -> Element | None:
    element = screen.element_at(point)
    item = outline_of(screen).item_of(element) if element else None
    is_named = item is not None and (item.element.is_control or (item.label and not item.element.scrollable))
    return item.element if item and is_named else None


def _place(screen: Screen, point: Point) -> Selector:
    across, down = (min(100, 100 * at / (side - 1)) for at, side in zip(point, screen.box[2:], strict=True))
    return Selector(point=f"{across:.1f}%, {down:.1f}%")


def _direction(across: float, down: float) -> Direction:
    if abs(across) > abs(down):
        return "right" if across > 0 else "left"
    return "down" if down > 0 else "up"
