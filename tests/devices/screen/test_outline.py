import re

from hypothesis import given
from hypothesis import strategies as st

from devices.screen.outline import outline_of
from tests.support.trees import android, band, button, dialog, field, ios, keyboard, label, node, page, view


def text_of(*windows):
    return outline_of(android(*windows)).text


def test_wrappers_collapse_and_a_row_merges_with_its_labels():
    names = node("LinearLayout", band(0), label("Wool socks", band(0, 50)), label("$12", band(50, 50)))
    row = node("LinearLayout", band(0), names, button("Add", band(0, left=900)), clickable=True)
    assert text_of(page(node("RecyclerView", band(0, 900), row, scrollable=True))).splitlines() == [
        "1 list",
        ' 2 button "Wool socks · $12"',
        '  3 button "Add"',
    ]


def test_roles_values_and_states_are_kept():
    assert text_of(
        page(
            field("Email", band(0), text="a@example.com", focused=True),
            node("Switch", band(100), text="Wi-Fi", checkable=True, checked=False),
            button("Save", band(200), enabled=False),
            node("ImageButton", band(300), id="more", clickable=True),
            node("ProgressBar", band(400)),
            node("ImageView", band(500), desc="Logo"),
        )
    ).splitlines() == [
        '1 field "Email" = "a@example.com" focused',
        '2 switch "Wi-Fi" off',
        '3 button "Save" disabled',
        "4 button #more",
        "progress",
        'image "Logo"',
    ]


def test_the_top_window_comes_first_and_keys_are_left_out():
    text = text_of(page(button("Delete", band(0))), keyboard(), dialog(button("OK", band(1000))))
    assert text == 'dialog\n 1 button "OK"\n2 button "Delete"\nkeyboard'


def test_a_clickable_page_keeps_its_lines_apart():
    lines = [label(f"Line {n}", band(n * 100)) for n in range(12)]
    assert len(text_of(node("FrameLayout", band(0, 2400), *lines, clickable=True)).splitlines()) == 13


def test_react_native_repeats_are_said_once():
    rect = (0, 0, 300, 40)
    text = view("StaticText", rect, view("StaticText", rect, label="Hello"), label="Hello")
    touchable = view("Other", (0, 50, 300, 40), label="Go on", isAccessible="1")
    screen = ios(view("Other", (0, 0, 390, 800), text, touchable, label="Hello Go on", isAccessible="0"))
    assert outline_of(screen).text == '"Hello"\n1 button "Go on"'


@given(st.text('7 a"\\\n\r\u2028', min_size=1).filter(str.strip))
def test_screen_text_cannot_forge_a_line_or_a_state(text):
    assert re.fullmatch(r'"(?:[^"\\\n\r\u2028]|\\["\\])+"', text_of(page(label(text, band(0)))))
