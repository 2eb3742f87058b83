import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.actions.keyboard import Type
from devices.actions.touch import Tap
from devices.errors import InvalidInput
from devices.screen.text import fold
from devices.selectors.selector import Selector
from recordings.typed import parse_selector, parse_typed_step


@pytest.mark.parametrize(
    ("line", "body"),
    [
        ("tap Sign in", {"tap": "Sign in"}),
        ('Tap "Sign in"', {"tap": "Sign in"}),
        ("click on “Sign in”", {"tap": "Sign in"}),
        ("tap Order #1", {"tap": "Order #1"}),
        ("tap: Total: 5", {"tap": "Total: 5"}),
        ("- tap: {id: x}", {"tap": {"id": "x"}}),
        ("tap {text: Add, in_row: Socks}", {"tap": {"text": "Add", "in_row": "Socks"}}),
        ("tap:\n  id: x", {"tap": {"id": "x"}}),
        ("type milk into Title", {"type": {"into": "Title", "text": "milk"}}),
        ("type log into the bank into Notes", {"type": {"into": "Notes", "text": "log into the bank"}}),
        ('type "log into the bank"', {"type": "log into the bank"}),
        ('type "C:\\new" into Path', {"type": {"into": "Path", "text": "C:\\new"}}),
        ('type "" into Title', {"type": {"into": "Title", "text": ""}}),
        ("type 02142", {"type": "02142"}),
        ("scroll to Wool socks", {"scroll_to": "Wool socks"}),
        ("scroll down", {"swipe": "up"}),
        ("long-press John", {"long_press": "John"}),
        ("press Back", {"press": "back"}),
        ("press volume up", {"press": "volume_up"}),
        ("go home", {"press": "home"}),
        ("launch Contacts", {"launch": "Contacts"}),
        ("swipe left on Milk", {"swipe": {"direction": "left", "on": "Milk"}}),
        ("wait 2 seconds", {"wait": 2}),
        ("hide keyboard", {"hide_keyboard": None}),
        ("read Total into total", {"read": {"from": "Total", "into": "total"}}),
    ],
)
def test_steps(line, body):
    assert parse_typed_step(line).body() == body


@pytest.mark.parametrize(
    "line",
    ["", "remind me to call John", "tapas near me", "go to settings", "wait until it opens", "read my mail"],
)
def test_a_request_is_not_a_step(line):
    assert parse_typed_step(line) is None


@pytest.mark.parametrize("line", ["tap", "press menu", "tap: {txet: x}", "tap: {id: x", "if: {see: A}"])
def test_a_broken_step_is_refused(line):
    with pytest.raises(InvalidInput):
        parse_typed_step(line)


@pytest.mark.parametrize(
    "line", ["tap: OK\n  expect: Done", "- tap: OK\n  expect: Done", "{tap: OK, expect: Done}"]
)
def test_a_step_keeps_its_settings(line):
    options = parse_typed_step(line).options()
    assert (options.expect, options.second_tap) == (Selector(text="Done"), False)


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Total: 5", "Total: 5"),
        ("#1", "#1"),
        ("id: price, in_row: Wool socks", {"id": "price", "in_row": "Wool socks"}),
        ("{text: 02142, index: 1}", {"text": "02142", "index": 1}),
        ('{"role":"switch","checked":true}', {"role": "switch", "checked": True}),
    ],
)
def test_selectors(text, written):
    assert parse_selector(text).written() == written


labels = (st.text(max_size=10) | st.text("😀${}\\\"': #a\x7f\x85", max_size=6)).filter(fold)


@given(labels, st.booleans())
def test_a_selector_printed_as_json_works_as_given(label, only_ascii):
    for selector in (Selector(text=label), Selector(id="x", in_row=Selector(text=label), index=0)):
        assert parse_selector(json.dumps(selector.written(), ensure_ascii=only_ascii)) == selector


@given(labels.filter(lambda label: "${" not in label))
def test_an_action_as_shown_can_be_typed_back(label):
    for action in (Tap(target=label), Type(into=label, text=label)):
        assert parse_typed_step(str(action)).action == action
