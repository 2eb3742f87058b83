"""The tree of one screen, its search and its details, kept in step with the mouse on the mirror."""

from collections.abc import Callable
from typing import cast

from devices.screen.geometry import Point
from devices.screen.model import Element, Screen
from devices.selectors.locators import Tool, locator, tools_for
from devices.selectors.matching import Purpose
from devices.selectors.naming import best_selector
from studio.window.errands import Errands
from studio.window.inspecting.listing import listing_of, properties_of
from studio.window.inspecting.newest import Newest
from studio.window.inspecting.search import search
from widgets.main_window import MainWindow
from widgets.phone.details import SELECTOR
from widgets.phone.rows import Found, Listing, Row

_MOST_LISTED_AT_ONCE = 300
"""Elements. So few are listed in a few milliseconds, which spares the tree a turn of lag."""


class Browser:
    def __init__(self, window: MainWindow, errands: Errands) -> None:
        self._inspector, self._pane = window.inspector, window.phone
        self._tree, self._details = window.inspector.tree, window.inspector.details
        self.screen: Screen | None = None
        """The one that the tree shows. A large one gets there some time after `show`."""
        self._wanted: Screen | None = None
        self._on_shown: Callable[[], None] = lambda: None
        self._query = ""
        self._named: tuple[Row, str] | None = None
        self._wants_copy = False
        self._listings, self._names = Newest(errands), Newest(errands)
        self._inspector.search.textChanged.connect(self._list)
        self._inspector.raw_button.toggled.connect(self._list)
        self._tree.chosen.connect(self._describe)
        self._tree.hovered.connect(self._highlight)
        self._details.form_chosen.connect(self._name)
        self._details.copy_wanted.connect(self._copy)
        self._pane.mirror.hovered.connect(self._hover)
        self._pane.mirror.picked.connect(self._pick)

    @property
    def is_busy(self) -> bool:
        return self._listings.is_busy or self._names.is_busy

    def show(self, screen: Screen, on_shown: Callable[[], None]) -> None:
        is_shown = screen is self._wanted is self.screen
        self._wanted, self._on_shown = screen, on_shown
        if is_shown:
            on_shown()
        else:
            self._list()

    def clear(self) -> None:
        self._listings.drop()
        self.screen = self._wanted = None
        self._inspector.show_listing(Listing(), None)
        self._highlight(None)

    def select(self, element: Element | None) -> None:
        self._tree.select(self._tree.listing.row_of(element) if element else None)

    def _list(self) -> None:
        screen, shown, on_shown = self._wanted, self._tree.listing, self._on_shown
        if screen is None:
            return
        is_raw, query = self._inspector.raw_button.isChecked(), self._inspector.search.text()
        is_listed = screen is self.screen and shown.is_raw == is_raw

        def prepare() -> tuple[Listing, Found | None]:
            listing = shown if is_listed else listing_of(screen, is_raw)
            return listing, search(screen, listing, query)

        def present(prepared: tuple[Listing, Found | None]) -> None:
            self._present(screen, *prepared, query)
            on_shown()

        self._listings.run(prepare, present, not query and len(screen.elements) <= _MOST_LISTED_AT_ONCE)

    def _present(self, screen: Screen, listing: Listing, found: Found | None, query: str) -> None:
        tree = self._tree
        is_new_view, is_new_query = listing.is_raw != tree.listing.is_raw, query != self._query
        selected = tree.selected
        if is_new_view and selected is not None and screen is not self.screen:
            # The view and the capture change together, and rows are only known across one of the two.
            selected = _in_capture(selected, screen)
        self.screen, self._query = screen, query
        self._details.offer_forms(tools_for(screen))
        self._inspector.show_listing(listing, found)
        if is_new_view and selected is not None:
            holders = (selected.element, *selected.element.ancestors())
            tree.select(next(filter(None, map(listing.row_of, holders)), None))
        if (
            is_new_query
            and found
            and found.places
            and not (tree.selected and tree.selected.place in found.places)
        ):
            tree.select(listing.rows[found.places[0]])
        self._highlight(tree.marked)

    def _hover(self, point: Point | None) -> None:
        row = point and self._tree.listing.row_at(point)
        self._tree.mark(row)
        self._tree.reveal(row if point else self._tree.selected)
        self._highlight(row)

    def _pick(self, point: Point) -> None:
        self._inspector.show_checks(False)
        self._tree.select(self._tree.listing.row_at(point))

    def _highlight(self, row: Row | None) -> None:
        found = self._inspector.found
        self._pane.mirror.highlight([row.element.box] if row else list(found.boxes) if found else [])

    def _describe(self, row: Row | None) -> None:
        self._details.show_properties(properties_of(row) if row else {})
        self._name()

    def _name(self) -> None:
        screen, row, form = self.screen, self._tree.selected, self._details.form
        self._names.drop()
        named = self._named
        if row is None or named is None or (named[0].keys, named[1]) != (row.keys, form):
            self._wants_copy, self._named = False, None
            self._details.show_selector("")
        if screen is None or row is None:
            return

        def present(text: str) -> None:
            self._named = row, form
            self._details.show_selector(text)
            if self._wants_copy:
                self._copy()

        self._names.run(lambda: _written(screen, row.element, form), present)

    def _copy(self) -> None:
        """Waits for the text, so that what is copied is never that of the element before."""
        self._wants_copy = self._named is None
        if not self._wants_copy:
            self._details.copy()
            self._pane.flash("Copied")


def _in_capture(row: Row, screen: Screen) -> Row | None:
    """The row, if a later capture has the same element in the same place."""
    old = row.element
    new = screen.elements[old.position] if old.position < len(screen.elements) else None
    return row if new and (new.kind, new.id, new.box) == (old.kind, old.id, old.box) else None


def _written(screen: Screen, element: Element, form: str) -> str:
    if form != SELECTOR:
        return locator(screen, element, cast(Tool, form))
    if not element.visible:
        return locator(screen, element, "Macro step")
    purpose: Purpose = "type" if element.role == "field" else "act" if element.is_control else "look"
    return str(best_selector(screen, element, purpose))
