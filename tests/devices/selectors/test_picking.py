"""The keys that take one of several matches, or go by size, contents or a place within."""

import pytest
from pydantic import ValidationError

from devices.selectors.matching import find
from devices.selectors.selector import Selector
from tests.support.trees import android, band, button, dialog, label, node, page


def found(screen, selector):
    return find(screen, Selector.model_validate(selector))


def tops(screen, selector):
    return [match.element.box.top for match in found(screen, selector)]


def row(name, top):
    parts = label(name, band(top, right=600), id=f"name_{top}"), button("Add", band(top, left=800))
    return node("LinearLayout", band(top), *parts, id="row")


SHOP = android(page(label("Add", band(0)), row("Cap", 200), row("Mug", 400), row("Tie", 600)))


@pytest.mark.parametrize(
    ("pick", "expected"), [("first", [200]), (0, [0]), (1, [200]), (-1, [600]), (4, []), (-5, [])]
)
def test_pick_counts_every_match_where_index_counts_the_best(pick, expected):
    assert tops(SHOP, {"text": "Add", "pick": pick}) == expected
    assert tops(SHOP, {"text": "Add", "index": 0}) == [200]


def test_with_pick_a_relation_is_not_only_the_nearest():
    assert tops(SHOP, {"text": "Add", "below": "Cap", "pick": 1}) == [600]
    assert tops(SHOP, {"text": "Add", "above": "Tie", "pick": "first"}) == [200]
    assert tops(SHOP, {"text": "Add", "right_of": "Tie", "pick": "first"}) == [200]
    assert tops(SHOP, {"text": "Add", "in_row": "Tie", "pick": "first"}) == [600]
    assert tops(SHOP, {"text": "Add", "below": "Tie", "pick": "first"}) == []
    assert tops(SHOP, {"text": "Add", "below": "Sock", "pick": "first"}) == []


def test_pick_passes_over_what_is_behind_a_dialog():
    screen = android(dialog(label("Delete", band(950))), page(button("Delete", band(0))))
    assert tops(screen, {"text": "Delete", "pick": "first"}) == [950]


def test_an_element_by_what_is_in_it():
    assert tops(SHOP, {"parent_of": "Mug"}) == [400]
    assert tops(SHOP, {"id": "row", "holds": ["Tie", "Add"]}) == [600]
    assert tops(SHOP, {"id": "row", "holds": ["Tie", "Mug"]}) == []
    assert tops(SHOP, {"text": "Add", "inside": {"parent_of": "Mug"}, "pick": 0}) == [400]
    assert str(Selector.model_validate({"holds": ["Tie", {"id": "a"}]})) == "{holds: [Tie, {id: a}]}"


def test_a_pattern_for_the_whole_id_and_a_size():
    assert tops(SHOP, {"id_matches": r"name_[24]\d+"}) == [200, 400]
    assert tops(SHOP, {"id_matches": "name"}) == []
    assert tops(SHOP, {"width": "590-610"}) == [200, 400, 600]
    assert tops(SHOP, {"width": 600, "height": 1}) == []


def test_at_names_a_place_and_the_control_that_lies_there():
    [match] = found(SHOP, {"id": "row", "pick": 1, "at": "100%, 0%"})
    assert (match.name, match.point) == ("Add", (match.element.box.right - 1, 400))
    assert found(SHOP, {"text": "Mug", "at": "700, 5"}) == []


@pytest.mark.parametrize(
    "selector", [{"pick": 0}, {"at": "1, 1"}, {"id": "a", "pick": "last"}, {"id": "a", "pick": 0, "index": 0}]
)
def test_what_means_nothing_is_refused(selector):
    with pytest.raises(ValidationError):
        Selector.model_validate(selector)
