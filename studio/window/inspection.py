"""Keeping the tree, the selected element's details and the ring on the mirror in step."""

from dataclasses import replace

from devices.screen.geometry import Box
from devices.screen.outline import Item, outline_of
from devices.screen.text import one_line
from devices.selectors.matching import Purpose, find
from devices.selectors.naming import best_selector
from devices.session.options import Proposal
from studio.window.feed import Frame
from studio.window.sight import Sight
from widgets.main_window import MainWindow

_POINT_RADIUS = 40


class Inspection:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.frame: Frame | None = None
        self.sight: Sight | None = None
        """With `frame`, what the user is looking at."""
        self._proposal: Proposal | None = None
        window.inspector.tree.chosen.connect(self._describe)

    def show_frame(self, frame: Frame) -> None:
        self.frame, self.sight = frame, self.sight and replace(self.sight, is_overtaken=True)
        self._window.phone.show_picture(frame.image, frame.phone_size)

    def show_sight(self, sight: Sight) -> None:
        if self.sight is not None and self.sight.screen.source == sight.screen.source:
            self.sight = Sight(self.sight.screen, sight.frame)
        else:
            self.sight = sight
            self._window.inspector.show_lines(outline_of(sight.screen).items)
        if sight.seconds is not None:
            self._window.status.tree.setText(f"Tree {sight.seconds * 1000:.0f} ms")

    def clear(self) -> None:
        self.frame = self.sight = None
        self._window.inspector.show_lines([])
        self._window.status.tree.clear()

    def point_at(self, proposal: Proposal | None) -> None:
        """Ring a proposal's target and select it in the tree."""
        inspector, self._proposal = self._window.inspector, proposal
        inspector.select(None)
        if proposal is not None:
            self.show_sight(Sight(proposal.screen))
            if proposal.target is not None and proposal.target.item is not None:
                position = proposal.target.item.element.position
                lines = reversed(inspector.tree.lines)
                inspector.select(next((item for item in lines if item.element.position == position), None))
        self._ring(inspector.tree.selected)

    def _describe(self, item: Item | None) -> None:
        if item is None or self.sight is None:
            self._window.inspector.show_details("", {})
        else:
            purpose: Purpose = (
                "type" if item.role == "field" else "act" if item.element.is_control else "look"
            )
            selector = best_selector(self.sight.screen, item.element, purpose)
            self._window.inspector.show_details(str(selector), _properties(item))
        self._ring(item)

    def _ring(self, selected: Item | None) -> None:
        """While a card waits, the ring shows what it would touch, and nothing else."""
        mirror, proposal = self._window.phone.mirror, self._proposal
        if proposal is None:
            mirror.ring(selected.element.box if selected else None)
        elif proposal.target is None or self.sight is None:
            mirror.ring(None)
        else:
            mirror.ring(self._place_of(proposal, self.sight), is_risky=proposal.risk is not None)

    @staticmethod
    def _place_of(proposal: Proposal, sight: Sight) -> Box | None:
        """The target may have moved, or left, since it was proposed."""
        action = proposal.action
        found = find(sight.screen, action.selector, action.aims or "look") if action.selector else []
        if len(found) != 1:
            return None
        if (point := found[0].point) is None:
            return found[0].subject.box
        return Box(*(edge + side * _POINT_RADIUS for side in (-1, 1) for edge in point))


def _properties(item: Item) -> dict[str, str]:
    element = item.element
    known = {
        "role": item.role,
        "text": element.text,
        "description": element.description,
        "hint": element.hint,
        "id": element.id,
        "state": ", ".join(item.states),
        "class": element.kind,
        "box": f"{element.box.left}, {element.box.top} · {element.box.width} × {element.box.height}",
        "package": element.package,
    }
    return {name: one_line(value) for name, value in known.items() if value}
