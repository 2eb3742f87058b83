import pytest
from pydantic import ValidationError

from devices.actions.scroll import Swipe
from devices.demo.views import Button, Canvas, Page
from devices.screen.geometry import Point
from devices.selectors.matching import find
from devices.selectors.selector import Selector


def board(ui):
    return Page("Board", [Button("Card"), Canvas("#88aacc", description="Map"), Button("Delete")])


def lands_on(step, point, label):
    screen = step.before
    [match] = find(screen, Selector(text=label))
    return match.element.box.holds(Point(*(round(edge * screen.scale) for edge in point)))


def test_a_stroke_goes_from_one_place_to_the_other(lab):
    phone = lab(board)
    drag = phone.do("drag", {"from": "Card", "to": "Delete", "hold": 0, "seconds": 0.1}, expect_nothing=True)
    swipe = phone.do("swipe", {"from": {"point": "50%, 90%"}, "to": "Card"}, expect_nothing=True)
    dragged, swiped = phone.inputs("swipe")
    assert (dragged.label, lands_on(drag, dragged.end, "Delete")) == ("Card", True)
    assert swiped.point[1] * swipe.before.scale == pytest.approx(0.9 * swipe.before.box.height, abs=4)
    assert lands_on(swipe, swiped.end, "Card")
    assert (drag.risk, swipe.risk) == ("“Delete” may delete something.", None)


def test_a_stroke_with_no_end_sends_nothing(lab):
    phone = lab(board)
    assert "“Bin” to appear" in phone.do("drag", {"from": "Card", "to": "Bin"}, timeout=0.2).error
    assert "would be a tap" in phone.do("drag", {"from": "Card", "to": "Card"}).error
    assert phone.demo.inputs == []


def test_a_pinch_stays_within_its_element(lab):
    phone = lab(board)
    step = phone.do("pinch", {"direction": "out", "on": "Map"}, expect_nothing=True)
    phone.do("pinch", "in", expect_nothing=True)
    spread, closed = phone.inputs("pinch")
    x, y = spread.point
    assert all(lands_on(step, (x + side * spread.spreads[1] / 2, y), "Map") for side in (-1, 1))
    assert (spread.spreads[0] < spread.spreads[1], closed.spreads[0] > closed.spreads[1]) == (True, True)


@pytest.mark.parametrize(
    "written",
    [{}, {"from": "A"}, {"on": "A"}, {"direction": "up", "to": "B"}, {"from": "A", "to": "B", "on": "C"}],
)
def test_a_swipe_has_a_direction_or_two_ends(written):
    with pytest.raises(ValidationError, match="both `from` and `to`"):
        Swipe.model_validate(written)
