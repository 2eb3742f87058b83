"""Which screen the inspector shows, the live one or a frozen one, and the ring on the mirror."""

import gc
from dataclasses import replace

from devices.screen.geometry import Box
from devices.screen.model import LARGE, Screen
from devices.selectors.matching import find
from devices.session.options import Proposal
from studio.window.errands import Errands
from studio.window.inspecting.browser import Browser
from studio.window.sight import Sight
from widgets.main_window import MainWindow
from widgets.phone.rows import Row

_POINT_RADIUS = 40
_USUAL_COLLECTIONS = gc.get_threshold()
_RARE_FULL_COLLECTIONS = (*_USUAL_COLLECTIONS[:2], 20_000)
"""For as long as a large screen shows. Such screens free themselves, and walking them stalls the window."""


class Inspection:
    def __init__(self, window: MainWindow, errands: Errands) -> None:
        self._window = window
        self.sight: Sight | None = None
        """What the user is looking at."""
        self._proposal: Proposal | None = None
        self._live: Sight | None = None
        self._is_held = False
        self.browser = Browser(window, errands)
        window.inspector.tree.chosen.connect(self._ring)

    def show_sight(self, sight: Sight) -> None:
        if self._live is not None and self._live.screen.source == sight.screen.source:
            sight = replace(sight, screen=self._live.screen)
        self._live = sight
        if not self._is_held:
            self._show(sight)
        if sight.seconds is not None:
            self._window.status.tree.setText(f"Tree {sight.seconds * 1000:.0f} ms")

    def hold(self, screen: Screen | None) -> None:
        """Show this screen in place of the phone's, or with None go back to that."""
        self._is_held = screen is not None
        # Until the tree has caught up, its rows are not the phone's either way.
        self._window.inspector.tree.is_frozen = True
        self._show(Sight(screen) if screen else self._live)

    def clear(self) -> None:
        self._live = None
        self._window.status.tree.clear()
        if not self._is_held:
            self._show(None)

    def point_at(self, proposal: Proposal | None) -> None:
        """Ring a proposal's target and select it in the tree."""
        self._proposal = proposal
        self.browser.select(None)
        if proposal is not None:
            self.show_sight(Sight(proposal.screen))

    def _show(self, sight: Sight | None) -> None:
        def shown() -> None:
            self.sight, proposal, tree = sight, self._proposal, self._window.inspector.tree
            tree.is_frozen = self._is_held
            if sight and proposal and proposal.target and not tree.selected:
                is_its_screen = proposal.screen.source == sight.screen.source
                self.browser.select(proposal.target.subject if is_its_screen else None)
            self._ring(tree.selected)

        is_large = sight is not None and len(sight.screen.elements) >= LARGE
        gc.set_threshold(*(_RARE_FULL_COLLECTIONS if is_large else _USUAL_COLLECTIONS))
        if sight is None:
            self.browser.clear()
            shown()
        else:
            self.browser.show(sight.screen, shown)

    def _ring(self, selected: Row | None) -> None:
        """While a card waits, the ring shows what it would touch, and nothing else."""
        mirror, proposal = self._window.phone.mirror, self._proposal
        if proposal is None:
            mirror.ring(selected.element.box if selected and selected.element.visible else None)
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
