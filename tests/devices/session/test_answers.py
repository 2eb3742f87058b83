"""What counts as the phone's answer, and when silence earns a second tap."""

import pytest

from devices.actions.touch import Tap
from devices.demo.views import Button, Canvas, Field, Page, Switch, Tabs, Text
from devices.selectors.selector import Selector
from devices.session.options import Options
from tests.support.pages import countdown, stubborn_button

DONE = Selector(text="All done")
GO = Tap(target="Go")


def replay(**more):
    return Options(**{"timeout": 1.5, "second_tap": True, **more})


def counter(ui):
    def add():
        ui.local["count"] = ui.local.get("count", 0) + 1

    return Page("Start", [Button("Go", add), Text(f"Count: {ui.local.get('count', 0)}")])


def repainting(ui):
    colour = "#d02020" if ui.local else "#2020d0"
    return Page("Start", [Button("Go", lambda: ui.local.update(on=True)), Canvas(colour)])


@pytest.mark.parametrize(
    "page",
    [counter, repainting, lambda ui: Page("Start", [Field("Go")])],
    ids=["digits", "pixels", "focus"],
)
def test_small_effects_are_answers(open_app, page):
    demo, session = open_app(page)
    assert (session.perform(GO, replay(timeout=6)).answer, len(demo.inputs)) == ("answered", 1)


@pytest.mark.parametrize("platform", ["android"])
def test_a_toast_is_an_answer(open_app):
    _, session = open_app(lambda ui: Page("Start", [Button("Go", lambda: ui.toast("Saved"))]))
    step = session.perform(GO, replay())
    assert (step.answer, step.toast) == ("answered", "Saved")


def test_a_selected_tab_owes_no_answer(open_app):
    _, session = open_app(lambda ui: Page("Start", [], header=[Tabs(["Go", "Other"], "Go", print)]))
    assert session.perform(GO, replay(timeout=60)).answer == "not awaited"


def test_expect_nothing_awaits_nothing(open_app):
    _, session = open_app(stubborn_button())
    assert session.perform(GO, replay(timeout=60, expect_nothing=True)).answer == "not awaited"


@pytest.mark.parametrize("goal", ["expect", "next_target"])
def test_a_silent_tap_is_repeated_once_when_the_flow_cannot_go_on(open_app, goal):
    demo, session = open_app(stubborn_button())
    step = session.perform(GO, replay(**{goal: DONE}))
    assert (step.status, step.answer, step.first_tap.answer) == ("passed", "answered", "silent")
    assert demo.taps_on("Go") == 2


@pytest.mark.parametrize("extra", [countdown, lambda ui: [Field("Name")]], ids=["clock", "field"])
def test_what_changes_by_itself_is_no_answer(open_app, extra):
    _, session = open_app(stubborn_button(extra=extra))
    step = session.perform(GO, replay(timeout=3, expect=DONE))
    assert (step.status, step.first_tap.answer) == ("passed", "silent")


def test_there_is_no_third_tap(open_app):
    demo, session = open_app(stubborn_button(taps_needed=3))
    step = session.perform(GO, replay(expect=DONE))
    assert (step.status, step.answer, demo.taps_on("Go")) == ("failed", "silent", 2)
    assert step.error == "“Go” took two taps, but nothing changed."


@pytest.mark.parametrize(
    ("label", "page", "options"),
    [
        ("Pay now", stubborn_button("Pay now"), {}),
        ("Go", stubborn_button(), {"risky": "It orders."}),
        ("Go", stubborn_button(), {"second_tap": False}),
        ("Go", lambda ui: Page("Start", [Switch("Go", False)]), {}),
    ],
    ids=["risky label", "marked risky", "strict", "switch"],
)
def test_some_controls_are_never_tapped_twice(open_app, label, page, options):
    demo, session = open_app(page)
    step = session.perform(Tap(target=label), replay(expect=DONE, **options))
    assert (step.status, step.answer, len(demo.inputs)) == ("failed", "silent", 1)


def test_an_expect_that_held_before_is_no_answer_and_earns_no_second_tap(open_app):
    demo, session = open_app(stubborn_button(extra=lambda ui: [Text("All done")]))
    step = session.perform(GO, replay(expect=DONE))
    assert (step.status, step.answer, len(demo.inputs)) == ("passed", "silent", 1)


def test_an_answer_that_is_not_the_expected_one_fails_without_a_second_tap(open_app):
    demo, session = open_app(counter)
    step = session.perform(GO, replay(timeout=3, expect=DONE))
    assert (step.status, len(demo.inputs)) == ("failed", 1)
    assert step.error == "Waited 3 s for “All done” to appear."


@pytest.mark.parametrize("call", ["tree", "picture"])
def test_silence_is_not_proved_by_failed_captures(open_app, call):
    def page(ui):
        return Page("Start", [Button("Go", lambda: demo.faults.error_before(call, 1000))])

    demo, session = open_app(page)
    step = session.perform(GO, replay(expect=DONE))
    assert (step.status, step.answer, len(demo.inputs)) == ("failed", "unclear", 1)
