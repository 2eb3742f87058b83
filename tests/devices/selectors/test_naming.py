from hypothesis import given
from hypothesis import strategies as st

from devices.screen.outline import outline_of
from devices.selectors.matching import find
from devices.selectors.naming import best_selector, value_selector
from devices.selectors.selector import Selector
from tests.support.trees import android, band, button, field, label, node, page


def names(screen, purpose="act"):
    return [
        str(best_selector(screen, item.element, purpose)) for item in outline_of(screen).numbered.values()
    ]


def row(top, *texts, more=""):
    labels = (label(text, band(top + 50 * n, 50, right=600)) for n, text in enumerate(texts))
    return node("LinearLayout", band(top), *labels, more, id="row", clickable=True)


def test_a_label_comes_first_then_an_id_then_a_relation():
    rows = (
        row(top, name, more=button("Add", band(top, left=800))) for name, top in (("Hat", 200), ("Cap", 300))
    )
    screen = android(page(button("Cart (2)", band(0), id="cart"), node("ListView", band(200, 900), *rows)))
    assert names(screen) == [
        "{id: cart}",
        "Hat",
        "{text: Add, in_row: Hat}",
        "Cap",
        "{text: Add, in_row: Cap}",
    ]


def test_a_row_is_named_by_its_title_even_if_that_has_a_number():
    screen = android(page(node("RecyclerView", band(0, 900), row(0, "Order 1042", "Pending"))))
    assert names(screen) == ["Order 1042"]


def test_a_field_is_never_named_by_what_it_holds():
    screen = android(page(label("City", band(0, 50)), field("", band(60), text="Oslo")))
    assert names(screen) == ["{role: field}"]
    assert names(screen, "type") == ["City"]


def test_a_value_is_named_without_its_text():
    screen = android(
        page(
            label("mobile", band(0, 50)), label("555-0101", band(50, 50)), label("$9", band(900), id="total")
        )
    )
    found = [value_selector(screen, screen.labelled(text)[0]) for text in ("555-0101", "$9")]
    assert list(map(str, found)) == ["{role: text, below: mobile}", "{id: total}"]


@st.composite
def messy_trees(draw, depth=0):
    left, top = draw(st.integers(0, 3)) * 200, draw(st.integers(0, 5)) * 100
    children = draw(st.lists(messy_trees(depth + 1), max_size=3)) if depth < 3 else []
    return node(
        draw(st.sampled_from(["TextView", "Button", "LinearLayout", "EditText", "RecyclerView", "CheckBox"])),
        (left, top, left + draw(st.integers(1, 3)) * 200, top + draw(st.integers(1, 3)) * 100),
        *children,
        text=draw(st.sampled_from(["", "", "Add", "ADD", "Hat", "12"])),
        desc=draw(st.sampled_from(["", "", "", "Add", "Icon"])),
        id=draw(st.sampled_from(["", "", "row", "title"])),
        clickable=draw(st.booleans()),
        scrollable=draw(st.integers(0, 5)) == 0,
    )


@given(st.lists(messy_trees(), min_size=1, max_size=3))
def test_every_selector_finds_its_element_alone(trees):
    screen = android(page(*trees))
    for item in outline_of(screen).numbered.values():
        selector = Selector.model_validate(best_selector(screen, item.element).written())
        assert selector.point or [match.item for match in find(screen, selector)] == [item]


def test_a_rows_button_keeps_its_row_even_while_it_is_the_only_one():
    bill = row(200, "Water", more=button("Pay", band(200, left=800)))
    assert names(android(page(node("RecyclerView", band(200, 900), bill)))) == [
        "Water",
        "{text: Pay, in_row: Water}",
    ]
