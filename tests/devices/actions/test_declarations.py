from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from devices.actions.catalogue import ACTIONS
from devices.actions.checks import number_in
from devices.actions.keyboard import reads_as
from devices.errors import StepFailed


@pytest.mark.parametrize(
    ("verb", "written", "line"),
    [
        ("tap", "Sign in", "tap: Sign in"),
        ("tap", {"text": "Add", "in_row": "Hat"}, "tap: {text: Add, in_row: Hat}"),
        ("long_press", {"text": "Hat", "seconds": 2}, "long_press: {text: Hat, seconds: 2}"),
        ("type", {"into": "Email", "text": "a, b"}, 'type: {into: Email, text: "a, b"}'),
        ("type", "", 'type: ""'),
        ("launch", None, "launch"),
        (
            "read",
            {"from": {"id": "total"}, "into": "sum", "as": "number"},
            "read: {from: {id: total}, into: sum, as: number}",
        ),
    ],
)
def test_an_action_is_written_as_it_was_read(verb, written, line):
    action = ACTIONS[verb].model_validate(ACTIONS[verb].expand(written))
    assert (action.written(), str(action)) == (written, line)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("$1,234.50", "1234.50"),
        ("1.234,50 €", "1234.50"),
        ("Total: 1\u202f234,5 kr", "1234.5"),
        ("CHF 1'234.50", "1234.50"),
        ("$1,234", "1234"),
        ("₹1,23,456", "123456"),
        ("0.125", "0.125"),
        ("$.99", "0.99"),
        ("−$5.00", "-5"),
        ("Item-5", "5"),
        ("Discount - 5", "5"),
    ],
)
def test_numbers_are_read_as_people_write_them(text, number):
    assert number_in(text) == Decimal(number)


@pytest.mark.parametrize("text", ["Free", "2 of 5", "1.234", "1,234 €", "1.2.3"])
def test_a_doubtful_number_is_refused(text):
    with pytest.raises(StepFailed):
        number_in(text)


@given(st.decimals(-(10**9), 10**9, places=2))
def test_any_amount_reads_back_in_both_styles(amount):
    english = f"{amount:,.2f}"
    assert number_in(english) == number_in(english.translate(str.maketrans(",.", ".,")) + " €") == amount


@pytest.mark.parametrize(
    ("typed", "shown", "same"),
    [
        ("5550101234", "(555) 010-1234", True),
        ("5550101234", "+1 555 010 1234", True),
        ("12", "$12.00", True),
        ("hello", "Hello", True),
        ("sw1a1aa", "SW1A 1AA", True),
        ("hi 😀", "hi ..", True),
        ("5550101234", "555010124", False),
        ("12.50", "1250", False),
        ("12", "$0.12", False),
        ("-5", "5", False),
        ("a@example.com", "aexample.com", False),
        ("hello", "helllo", False),
        ("two words", "twowords", False),
    ],
)
def test_formatting_is_fine_but_lost_characters_are_not(typed, shown, same):
    assert reads_as(typed, shown) == same
