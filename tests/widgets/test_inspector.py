import pytest
from PySide6.QtGui import QGuiApplication

from devices.screen.dumps import parse_dump
from devices.screen.outline import outline_of
from widgets.phone.inspector import Inspector


def lines(*labels):
    rows = "".join(
        f'<node class="Button" clickable="true" text="{label}" bounds="[0,{n * 20}][99,{n * 20 + 20}]"/>'
        for n, label in enumerate(labels)
    )
    holder = f'<node class="ListView" scrollable="true" bounds="[0,0][99,2400]">{rows}</node>'
    return outline_of(parse_dump(f"<hierarchy>{holder}</hierarchy>")).items


@pytest.fixture
def inspector(shown):
    return shown(Inspector())


def test_a_refresh_keeps_the_selection_and_the_scroll(inspector):
    rows = [f"Row {n}" for n in range(100)]
    inspector.show_lines(lines(*rows))
    inspector.select(inspector.tree.lines[61])
    inspector.tree.verticalScrollBar().setValue(30)
    inspector.show_lines(lines("New", *rows))
    assert inspector.tree.selected.label == "Row 60"
    assert inspector.tree.verticalScrollBar().value() == 30


def test_the_selection_goes_with_its_element(inspector):
    chosen = []
    inspector.show_lines(lines("Keep", "Drop"))
    inspector.select(inspector.tree.lines[2])
    inspector.tree.chosen.connect(chosen.append)
    inspector.show_lines(lines("Keep", "Other"))
    assert chosen == [None]


def test_search_keeps_matches_with_their_parents_and_says_when_there_are_none(inspector):
    inspector.show_lines(lines("Apples", "Pears"))
    inspector.search.setText("PEAR")
    holder = inspector.tree.topLevelItem(0)
    assert [row.isHidden() for row in (holder, holder.child(0), holder.child(1))] == [False, True, False]
    inspector.search.setText("plum")
    assert inspector.empty.isVisible() and inspector.count.text() == "0 found"


def test_the_selector_can_be_copied(inspector):
    inspector.show_details("{text: Add, in_row: Socks}", {"role": "button"})
    inspector.copy_button.click()
    assert QGuiApplication.clipboard().text() == "{text: Add, in_row: Socks}"


def test_the_selection_stays_in_sight_when_its_details_open(inspector, qtbot):
    inspector.show_lines(lines(*(f"Row {n}" for n in range(100))))
    tree, height = inspector.tree, inspector.tree.height()
    inspector.select(tree.lines[80])
    inspector.show_details("Row 79", {"role": "button"})
    qtbot.waitUntil(lambda: tree.height() < height)
    assert tree.visualItemRect(tree.currentItem()).bottom() <= tree.viewport().height()
