import pytest

from devices.actions.checks import Read
from devices.actions.keyboard import Type
from devices.actions.touch import Tap
from devices.selectors.matching import find
from devices.session.transition import Transition
from recordings.recorder import Recorder
from recordings.scope import variable
from recordings.templates import fill
from tests.support.trees import android, band, button, field, label, page

FORM = android(page(label("Form", band(100)), field("Answer", band(300))))


def showing(text, id):
    return android(page(label("Inbox", band(100)), label(text, band(500), id=id), button("Next", band(900))))


def recorded(shown, typed, id="body", hint=""):
    recorder = Recorder()
    recorder.hint(hint)
    for action, screen in ((Tap(target="Next"), showing(shown, id)), (Type(into="Answer", text=typed), FORM)):
        [target] = find(screen, action.selector, action.aims)
        where = {"before": screen, "after": FORM, "app_before": "com.example.a", "app_after": "com.example.a"}
        recorder.observe(Transition(action=action, status="passed", sent=True, target=target, **where))
    return recorder.text("Test")


@pytest.fixture
def replayed(load):
    """What a macro types when the screen shows this."""

    def replayed(text, screen):
        actions, values = [step.action for step in load(text).steps], {}
        for read in (action for action in actions if isinstance(action, Read)):
            [match] = find(screen, read.source, "look")
            values[read.into] = variable(read.value_in(match.element.text))
        return fill(actions[-1].text, values.get)

    return replayed


OTP = "Your code is {}. It expires in 10 minutes."


@pytest.mark.parametrize(
    ("shown", "typed", "later", "expected"),
    [
        ("(415) 555-0142", "Call +14155550142", "+44 20 7946 0000", "Call +44 20 7946 0000"),
        ("(415) 555-0142", "Call +1 (415) 555-0142.", "(999) 000-1111", "Call (999) 000-1111."),
        ("(415) 555-0142", "John (1-415-555-0142)", "999 000 1111", "John (999 000 1111)"),
        ("+1 415-555-0142", "Call (415) 555-0142", "+1 999-000-1111", "Call +1 999-000-1111"),
        ("+44 20 7946 0000", "020 7946 0000", "+44 161 496 0000", "+44 161 496 0000"),
        ("020 7946 0000", "+442079460000", "0161 496 0000", "0161 496 0000"),
        ("020 7946 0000", "2079460000", "0161 496 0000", "0161 496 0000"),
        ("Ring (415) 555-0142 by 5", "+14155550142", "Ring (999) 000-1111 by 6", "(999) 000-1111"),
        (OTP.format("482913"), "482913", OTP.format("011222"), "011222"),
        ("482913 is your code for 10 min", "482913", "011222 is your code for 5 min", "011222"),
        ("Booking AB-1234 for 2 is ready", "AB-1234", "Booking 7X-99Z for 3 is ready", "7X-99Z"),
        ("Write to al@example.com.", "al@example.com", "Write to bo@example.org.", "bo@example.org"),
        ("$1,234.50", "1234.50", "$77.10", "77.10"),
        ("$1,234.50", "1,234.50", "$2,077.10", "2,077.10"),
        ("$1,234.50", "$1,234.50", "$77.10", "$77.10"),
        ("1,234.50", "1234.5", "2,077.10", "2077.10"),
        ("$1,250", "1250", "$77", "77"),
        ("Pay $1,234.50 in 30 days", "1234.50", "Pay $2,000 in 14 days", "2000"),
    ],
)
def test_a_carried_value_is_read_afresh(replayed, shown, typed, later, expected):
    text = recorded(shown, typed)
    assert replayed(text, showing(later, "body")) == expected
    assert not text.startswith("#")


def test_a_message_with_no_id_is_found_by_its_opening(replayed):
    text = recorded(OTP.format("482913"), "482913", id="")
    assert replayed(text, showing(OTP.format("111222"), "")) == "111222"


@pytest.mark.parametrize(
    ("shown", "typed", "is_remarked"),
    [
        ("(415) 555-0142", "555-0142", True),
        ("+1 415 555 0142", "+44 415 555 0142", True),
        ("1.234,50 €", "1234,50", True),
        ("$45.00", "45", True),
        ("$1,234.50", "123450", True),
        ("(415) 555-0142", "+12125550199", False),
        (OTP.format("482913"), "10", False),
    ],
)
def test_a_number_that_stays_literal_is_pointed_out(replayed, shown, typed, is_remarked):
    text = recorded(shown, typed)
    assert "read:" not in text and replayed(text, FORM) == typed
    assert ("is typed as it stands" in text) == is_remarked


def test_the_users_own_number_stays_without_remark():
    text = recorded("(415) 555-0142", "+14155550142", hint="note down 415 555 0142")
    assert "read:" not in text and not text.startswith("#")
