import pytest
from pydantic import ValidationError

from devices.selectors.matching import find
from devices.selectors.selector import Selector
from tests.support.trees import android, band, button, dialog, field, keyboard, label, node, page


def tops(screen, selector, purpose="act"):
    return [match.element.box.top for match in find(screen, Selector.model_validate(selector), purpose)]


def product(name, top, sold_out=False, wrapped=True):
    parts = [label(name, band(top, 60, right=600)), label("$5", band(top + 60, 40, right=600), id="price")]
    parts += [] if sold_out else [button("Add", band(top, left=800))]
    return node("LinearLayout", band(top), *parts) if wrapped else "".join(parts)


@pytest.mark.parametrize("typed", ["Café  (12)", "CAFÉ (12)", "Cafe\u0301\u00a0(12)", "\u200ecafé (12)"])
def test_a_label_is_literal_but_forgiving(typed):
    screen = android(page(button("Café (12)", band(0)), button("Café 12", band(100))))
    assert tops(screen, typed) == [0]


def test_a_label_is_the_whole_text():
    screen = android(page(button("Sign in with Google", band(0))))
    assert tops(screen, "Sign in") == []
    assert tops(screen, {"contains": "sign in"}) == [0]
    assert tops(screen, {"matches": "Sign in"}) == []
    assert tops(screen, {"matches": r"Sign in with \w+"}) == [0]


def test_an_exact_match_wins_but_not_over_a_control():
    assert tops(android(page(button("OK", band(0)), button("Ok", band(100)))), "Ok") == [100]
    assert tops(android(page(label("Sign in", band(0)), button("SIGN IN", band(100)))), "Sign in") == [100]


def test_the_control_in_the_top_window_wins():
    asking = dialog(label("Delete", band(950)), button("Delete", band(1300)))
    assert tops(android(asking, page(button("Delete", band(0)))), "Delete") == [1300]


def test_twins_are_both_returned_and_index_picks_in_reading_order():
    screen = android(page(button("Add", band(300)), button("Add", band(100))))
    assert tops(screen, "Add") == [100, 300]
    assert [tops(screen, {"text": "Add", "index": n}) for n in range(3)] == [[100], [300], []]


def test_a_row_and_its_own_label_are_one_target():
    row = node("LinearLayout", band(0), label("Kate", band(20, 50)), desc="Kate", clickable=True)
    assert len(tops(android(page(row)), "Kate")) == 1


def test_a_search_result_wins_over_the_typed_query():
    assert tops(android(page(field("Search", band(0), text="Kate"), button("Kate", band(200)))), "Kate") == [
        200
    ]


def test_a_key_of_the_keyboard_is_never_a_target():
    assert tops(android(page(label("Hi", band(0))), keyboard()), "q") == []


def test_an_emoji_matches_the_dots_that_android_reports():
    assert tops(android(page(button("Party ..", band(0)))), "Party 🎉") == [0]


def test_typing_finds_the_field_under_a_caption():
    screen = android(page(label("Email", band(0, 50)), field("", band(60)), label("Name", band(900, 50))))
    assert tops(screen, "Email", "type") == [60]


def test_states_are_those_of_the_control():
    def switch(top, on):
        return node("Switch", band(top), label("Sync", band(top, 50)), checkable=True, checked=on)

    screen = android(page(switch(0, True), switch(100, False)))
    assert tops(screen, {"text": "Sync", "checked": False}) == [100]
    assert tops(screen, {"text": "Sync", "role": "switch", "enabled": False}) == []


@pytest.mark.parametrize("wrapped", [True, False])
@pytest.mark.parametrize("holder", ["RecyclerView", "LinearLayout"])
def test_in_row_never_borrows_from_another_row(holder, wrapped):
    rows = product("Hat", 0, wrapped=wrapped), product("Socks", 100, sold_out=True, wrapped=wrapped)
    screen = android(page(node(holder, band(0, 200), *rows)))
    assert tops(screen, {"text": "Add", "in_row": "Hat"}) == [0]
    assert tops(screen, {"text": "Add", "in_row": "Socks"}) == []


def test_in_row_reads_a_card_of_a_grid():
    def card(name, left, *more):
        return node(
            "LinearLayout", band(0, 500, left, left + 500), label(name, band(0, 60, left, left + 400)), *more
        )

    cards = card("Hat", 0, button("Add", band(400, right=400))), card("Socks", 540)
    screen = android(page(node("RecyclerView", band(0, 2000), *cards)))
    assert tops(screen, {"text": "Add", "in_row": "Hat"}) == [400]
    assert tops(screen, {"text": "Add", "in_row": "Socks"}) == []


def test_directions_take_the_nearest():
    screen = android(page(*(product(name, top) for name, top in (("Hat", 0), ("Cap", 100), ("Tie", 200)))))
    assert tops(screen, {"id": "price", "below": "Cap"}, "look") == [160]
    assert tops(screen, {"id": "price", "above": "Cap"}, "look") == [60]
    assert tops(screen, {"text": "Add", "right_of": "Tie"}) == [200]
    assert tops(screen, {"text": "Add", "left_of": "Tie"}) == []


def test_a_point_is_in_percent_or_in_the_trees_units():
    screen = android(page(button("Go", band(1150))))
    for point in ("50%, 50%", "540,1200", [540, 1200]):
        [match] = find(screen, Selector.model_validate({"point": point}))
        assert (match.point, match.label) == ((540, 1200), "Go")
    assert tops(screen, {"point": "2000, 10"}) == []


@pytest.mark.parametrize(
    "written",
    [
        "",
        " ",
        {},
        {"index": 0},
        {"matches": "("},
        {"point": "here"},
        {"point": "1,2", "text": "a"},
        {"txt": "a"},
    ],
)
def test_a_meaningless_selector_is_refused(written):
    with pytest.raises(ValidationError):
        Selector.model_validate(written)
