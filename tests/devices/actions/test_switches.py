import pytest
from pydantic import ValidationError

from devices.abilities import Place
from devices.actions.switches import Device
from devices.demo.views import Button, Dialog, Item, Page, Switch, Text
from devices.selectors.selector import Selector


def settings(ui):
    def flip(name):
        return lambda: ui.state.update({name: not ui.state[name]})

    question = Dialog("Turn on backup?", "", [Button("OK", flip("backup"))])
    return Page(
        "Settings",
        [
            Switch("Wi-Fi", ui.state["wifi"], flip("wifi")),
            Item([Text("Sync"), Switch("Enabled", ui.state["sync"], flip("sync"))], lambda: ui.go(settings)),
            Item([Text("Both"), Switch("A", False), Switch("B", False)]),
            Item([Text("About")]),
            Switch("Stuck", False),
            Switch("Backup", ui.state["backup"], lambda: ui.show(question)),
        ],
    )


@pytest.fixture
def phone(lab):
    return lab(settings, wifi=False, sync=True, backup=False)


def test_a_switch_is_tapped_only_when_it_differs(phone):
    steps = [phone.do("set", {"text": "Wi-Fi", "to": to}) for to in ("on", "true", "off", "off")]
    assert [(step.status, step.sent) for step in steps] == [("passed", sent) for sent in (True, False) * 2]
    assert phone.do("set", {"text": "Sync", "to": "off"}).status == "passed"
    assert [tap.label for tap in phone.inputs("tap")] == ["Wi-Fi", "Wi-Fi", "Enabled"]
    assert (phone.state["wifi"], phone.state["sync"]) == (False, False)


def test_a_switch_that_is_unclear_or_does_not_turn_fails(phone):
    errors = [
        phone.do("set", {"text": row, "to": "on"}, timeout=0.3).error for row in ("Both", "About", "Stuck")
    ]
    assert "has 2 switches" in errors[0]
    assert "has no switch" in errors[1]
    assert errors[2] == "Waited 0.3 s for “Stuck” to turn on."
    assert [tap.label for tap in phone.inputs("tap")] == ["Stuck"]


def test_a_switch_may_ask_first_if_the_step_expects_that(phone):
    step = phone.do("set", {"text": "Backup", "to": "on"}, expect=Selector(text="Turn on backup?"))
    assert (step.status, phone.state["backup"]) == ("passed", False)


def test_the_phones_settings_are_changed_or_refused_whole(phone, platform):
    driver = phone.session.driver
    step = phone.do("device", {"dark_mode": "on", "wifi": "off", "volume": "0"})
    if platform == "ios":
        assert "no way to set Wi-Fi" in step.error
        assert driver.setting("dark_mode") is False
    else:
        assert [driver.setting(name) for name in ("dark_mode", "wifi", "volume")] == [True, False, 0]
    step = phone.do("device", {"rotation": "landscape", "location": "59.9, 10.7"})
    assert step.after.box.width > step.after.box.height
    assert driver.setting("location") == Place(59.9, 10.7)
    phone.do("device", {"location": "off"})
    assert driver.setting("location") is None


@pytest.mark.parametrize(
    "written",
    [{}, {"wifi": "maybe"}, {"volume": "101"}, {"location": "59,9, 10,7"}, {"location": "nan, 0"}],
)
def test_a_setting_that_cannot_be_is_refused(written):
    with pytest.raises(ValidationError):
        Device.model_validate(written)
