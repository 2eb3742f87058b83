import pytest
from PySide6.QtCore import QPoint, Qt

from devices.screen.geometry import Point
from studio.window.inspecting.listing import listing_of, properties_of
from studio.window.inspecting.search import search
from tests.support.trees import FULL, android, band, button, dialog, field, label, node, page
from widgets.phone.inspector import Inspector


def shop(*names, total="0"):
    rows = (
        node(
            "Row",
            band(20 * n, 20),
            label(name, band(20 * n, 20, right=500)),
            button("Add", band(20 * n, 20, 900)),
        )
        for n, name in enumerate(names)
    )
    rows = node("ListView", (0, 0, 1080, 2300), *rows, scrollable=True)
    return android(page(rows, label(total, band(2300), id="total")))


def show(inspector, screen, is_raw=False, query=""):
    listing = listing_of(screen, is_raw)
    inspector.show_listing(listing, search(screen, listing, query))


def rows(tree, text):
    return [row for row in tree.lines if row.label == text]


@pytest.fixture
def inspector(shown):
    return shown(Inspector())


@pytest.mark.parametrize("is_raw", [False, True])
def test_a_refresh_keeps_the_selection_and_what_is_in_sight(inspector, is_raw):
    names, tree = [f"Item {n}" for n in range(100)], inspector.tree
    show(inspector, shop(*names), is_raw)
    tree.select(rows(tree, "Add")[60])
    tree.verticalScrollBar().setValue(31)
    seen = [row.label for row in tree.in_sight]
    show(inspector, shop("New", *names), is_raw)
    assert tree.selected is rows(tree, "Add")[61] and tree.lines[tree.selected.place - 1].label == "Item 60"
    assert [row.label for row in tree.in_sight] == seen


def test_the_selection_goes_with_its_element_but_outlasts_a_new_value(inspector):
    tree, chosen = inspector.tree, []
    show(inspector, shop("Keep", "Drop"))
    tree.select(rows(tree, "Add")[1])
    tree.chosen.connect(chosen.append)
    show(inspector, shop("Keep", "Other"))
    assert chosen == [None] and not inspector.details.isVisible()
    tree.select(rows(tree, "0")[0])
    show(inspector, shop("Keep", total="9"))
    assert tree.selected.label == "9"


def test_folds_are_made_by_key_or_caret_survive_a_refresh_and_open_for_a_pick(inspector, qtbot):
    tree = inspector.tree
    show(inspector, shop("Apples", "Pears"), is_raw=True)
    tree.select(rows(tree, "Apples")[0])
    for _ in range(2):
        qtbot.keyClick(tree, Qt.Key.Key_Left)
    show(inspector, shop("Figs", "Apples", "Pears"), is_raw=True)
    assert [row.label for row in tree.in_sight if row.label] == ["Figs", "Add", "Pears", "Add", "0"]
    qtbot.keyClick(tree, Qt.Key.Key_Down)
    assert tree.selected.place == rows(tree, "Pears")[0].parent
    qtbot.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(8, 8))
    assert tree.in_sight == [tree.selected] == tree.lines[:1]
    tree.select(tree.listing.row_at(Point(10, 30)))
    assert tree.selected.label == "Apples" and tree.selected in tree.in_sight


@pytest.mark.parametrize(
    ("query", "count", "remark"),
    [
        ("PEAR", 1, ""),
        ("#tot", 1, ""),
        ("ad", 2, ""),
        ('"ad"', 0, ""),
        ("role: button", 2, ""),
        ("{text: Add, in_row: Pears}", 1, ""),
        ("plum", 0, ""),
        ("{txet: Add}", 0, "txet"),
        ("role: queen", 1, ""),
    ],
)
def test_search_counts_text_and_selectors(inspector, query, count, remark):
    show(inspector, shop("Apples", "Pears", total="role: queen"), query=query)
    assert inspector.count.text() == f"{count} found" and len(inspector.found.boxes) == count
    assert remark in inspector.remark.text() and inspector.remark.isVisible() == bool(remark)


def test_a_match_that_the_model_is_not_shown_is_counted_and_explained(inspector):
    screen = android(page(node("Frame", FULL, label("Hi", band(0)), id="holder")))
    show(inspector, screen, query="id: holder")
    assert inspector.count.text() == "1 found" and "Raw" in inspector.remark.text()
    show(inspector, screen, is_raw=True, query="id: holder")
    assert inspector.found.places == (1,) and not inspector.remark.isVisible()


def test_enter_goes_round_the_matches_and_taps_nothing(inspector, qtbot):
    show(inspector, shop("A", "B", "C"), query="Add")
    inspector.search.setFocus()
    counts = []
    with qtbot.assertNotEmitted(inspector.tree.tap_wanted):
        for modifier in [Qt.KeyboardModifier.NoModifier] * 4 + [Qt.KeyboardModifier.ShiftModifier]:
            qtbot.keyClick(inspector.search, Qt.Key.Key_Return, modifier)
            counts.append(inspector.count.text())
    assert counts == ["1 of 3", "2 of 3", "3 of 3", "1 of 3", "3 of 3"]


def test_a_pick_takes_the_top_window_and_looks_through_an_empty_overlay():
    under = page(button("Under", band(1000, 50)), button("Free", band(0, 400)), node("View", band(0, 50)))
    listing = listing_of(android(under, dialog(label("Sure?", (100, 900, 980, 1200)))), is_raw=False)
    assert [listing.row_at(Point(500, y)).label for y in (1010, 10)] == ["Sure?", "Free"]
    assert listing.row_at(Point(500, 2000)) is None


def test_every_property_shows_except_a_password():
    screen = android(page(field("Password", band(0), text="hunter2", password=True, odd_one="<b>x")))
    shown = properties_of(listing_of(screen, is_raw=True).rows[1])
    assert shown.keys() >= screen.elements[1].properties.keys() and shown["odd-one"] == "<b>x"
    assert "hunter2" not in str(shown)


def test_the_selection_stays_in_sight_when_its_details_open(inspector, qtbot):
    show(inspector, shop(*(f"Item {n}" for n in range(100))))
    tree, height = inspector.tree, inspector.tree.height()
    tree.select(tree.in_sight[-2])
    qtbot.waitUntil(lambda: tree.height() < height)
    assert tree.selected in tree.in_sight[:-1]
