"""Which part of an element a finger can reach."""

from dataclasses import dataclass

from devices.screen.geometry import Box
from devices.screen.model import Element, Layer, Screen
from devices.screen.outline import outline_of
from devices.screen.text import quoted

_THINNEST_PART = 0.25
"""Of the element's shorter side. A touch on less may be given to its neighbour."""
_AMPLE_PART = 0.02
"""Of the screen's shorter side: enough for a finger, however large the element."""


@dataclass(frozen=True)
class Cover:
    box: Box
    name: str
    is_keyboard: bool = False


def covers_of(screen: Screen, target: Element) -> list[Cover]:
    """A keyboard, a system bar, another window, or an unrelated control that is drawn later."""
    covers = []
    for window in screen.windows[target.window.level + 1 :]:
        box = screen.box if window.layer is Layer.DIALOG else window.root.box
        if window.root.visible and box.overlaps(target.box):
            name = {Layer.KEYBOARD: "the keyboard", Layer.SYSTEM_BAR: "a system bar"}.get(window.layer)
            name = name or _name(
                "a dialog" if window.layer is Layer.DIALOG else "a window", screen, window.root
            )
            covers.append(Cover(box, name, window.layer is Layer.KEYBOARD))
    branch = target
    for parent in target.ancestors():
        for sibling in parent.children:
            if (sibling.drawing_order, sibling.position) > (branch.drawing_order, branch.position):
                covers.extend(
                    Cover(other.box, _name("a control", screen, other))
                    for other in screen.subtree(sibling)
                    if other.visible and other.is_control and other.box.overlaps(target.box)
                )
        branch = parent
    return covers


def reachable_part(screen: Screen, target: Element, covers: list[Cover]) -> Box | None:
    """The largest part that is free of covers and, if it can be, of the target's own inner controls."""
    outer = [cover.box for cover in covers]
    inner = [e.box for e in screen.subtree(target)[1:] if e.visible and e.is_control]
    box = target.box
    least = min(
        min(box.width, box.height) * _THINNEST_PART, min(screen.box.width, screen.box.height) * _AMPLE_PART
    )
    # A wrapper that its one control fills is tapped through that control. A row full of buttons is not.
    for avoided in (outer + inner, outer) if len(inner) == 1 else (outer + inner,):
        part = box.largest_free_part(avoided)
        if part is not None and min(part.width, part.height) >= least:
            return part
    return None


def _name(what: str, screen: Screen, cover: Element) -> str:
    outline = outline_of(screen)
    items = (outline.item_of(element) for element in screen.subtree(cover))
    label = next((item.label for item in items if item and item.label), cover.id)
    return f"{what} ({quoted(label)})" if label else what
