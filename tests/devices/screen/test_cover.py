from hypothesis import given
from hypothesis import strategies as st

from devices.screen.cover import covers_of, reachable_part
from devices.screen.geometry import Box
from tests.support.trees import android, band, button, dialog, keyboard, label, node, page

TARGET = button("Target", band(1400, 200))


def reach(*windows):
    screen = android(*windows)
    [target] = screen.labelled("Target")
    covers = covers_of(screen, target)
    return reachable_part(screen, target, covers), [cover.name for cover in covers]


def test_only_a_control_drawn_later_covers():
    whole = Box(*band(1400, 200))
    assert reach(page(button("Earlier", band(1400, 200)), TARGET)) == (whole, [])
    assert reach(page(TARGET, label("Watermark", band(1400, 200)))) == (whole, [])
    assert reach(page(TARGET, button("Offer", band(1300, 400)))) == (None, ["a control (“Offer”)"])


def test_drawing_order_outranks_tree_order():
    assert reach(page(button("Offer", band(1300, 400), drawing_order="2"), TARGET))[0] is None


def test_a_partly_covered_target_offers_its_largest_free_part():
    assert reach(page(TARGET), keyboard()) == (Box(*band(1400, 100)), ["the keyboard"])


def test_a_sliver_is_not_enough():
    assert reach(page(TARGET, button("Offer", band(1405, 400))))[0] is None


def test_a_dialog_covers_everything_behind_it():
    assert reach(page(button("Target", band(0))), dialog(label("Rate us", band(1000))))[0] is None


def test_a_row_is_not_touched_on_its_own_button():
    row = node("LinearLayout", band(0), button("Delete", band(0, left=400)), desc="Target", clickable=True)
    assert reach(page(row))[0] == Box(*band(0, right=400))


boxes = st.builds(lambda x, y, w, h: Box(x, y, x + w, y + h), *[st.integers(0, 12)] * 4)


@given(boxes, st.lists(boxes, max_size=4))
def test_the_free_part_is_inside_and_touches_no_cover(box, covers):
    part = box.largest_free_part(covers)
    cells = (Box(x, y, x + 1, y + 1) for x in range(box.left, box.right) for y in range(box.top, box.bottom))
    assert (part is not None) == any(not any(map(cell.overlaps, covers)) for cell in cells)
    assert part is None or (part.clip(box) == part and not any(map(part.overlaps, covers)))
