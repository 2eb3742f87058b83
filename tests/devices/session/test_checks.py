from decimal import Decimal

import pytest

from devices.actions.apps import Launch
from devices.actions.checks import NotSee, Read, See
from devices.actions.scroll import ScrollTo
from devices.actions.touch import Press, Tap
from devices.demo.views import Button, Item, Page, Spinner, Text
from devices.session.options import Options
from tests.support.pages import one_button

BRIEF = Options(timeout=0.5)


def loading(ui):
    return Page("Orders", [Spinner() if ui.age < 1.5 else Text("Error")])


def test_see_waits_and_can_fail(open_app):
    _, session = open_app(loading)
    assert session.perform(See(target="Error")).status == "passed"
    assert session.perform(See(target="Welcome"), BRIEF).status == "failed"


def test_not_see_does_not_pass_on_a_page_that_is_still_loading(open_app):
    _, session = open_app(loading)
    assert session.perform(NotSee(target="Error"), Options(timeout=3)).status == "failed"
    assert session.perform(NotSee(target="Welcome")).status == "passed"


def test_not_see_does_not_pass_on_an_empty_capture(open_app):
    demo, session = open_app(one_button())
    demo.faults.empty_dump(1000)
    assert "a readable screen" in session.perform(NotSee(target="Error"), BRIEF).error


def test_an_optional_step_is_skipped_once_the_page_has_loaded(open_app):
    demo, session = open_app(loading)
    step = session.perform(Tap(target="Not now"), Options(timeout=60, optional_wait=0))
    assert (step.status, bool(step.after.labelled("Error")), demo.inputs) == ("skipped", True, [])
    assert (session.sees(See(target="Error").target), session.sees(step.action.target)) == (True, False)


def catalogue(ui):
    return Page(
        "Shop",
        [Item([Text(f"Item {n}"), Text(f"${n},000.50", id="price"), Button("Add")]) for n in range(1, 30)],
    )


def test_scroll_to_finds_a_row_in_either_direction_and_read_takes_its_value(open_app):
    _, session = open_app(catalogue)
    for number in (25, 2):
        assert session.perform(ScrollTo(target=f"Item {number}")).status == "passed"
        read = Read.model_validate(
            {"from": {"id": "price", "in_row": f"Item {number}"}, "into": "p", "as": "number"}
        )
        assert session.perform(read).value == Decimal(f"{number}000.50")


def test_scroll_to_says_when_the_list_has_ended(open_app):
    _, session = open_app(catalogue)
    step = session.perform(ScrollTo(target="Socks", direction="down"), Options(timeout=1))
    assert "Scrolled to the end" in step.error


@pytest.mark.parametrize("app", ["com.example.lab", "Lab"])
def test_launch_opens_the_first_page_unless_told_to_resume(open_app, app):
    _, session = open_app(one_button())
    session.perform(Tap(target="Go"))
    session.perform(Press(key="home"))
    assert session.perform(Launch(app=app, restart=False)).after.labelled("All done")
    step = session.perform(Launch(app=app))
    assert (bool(step.after.labelled("Go")), step.app_after) == (True, "com.example.lab")


@pytest.mark.parametrize("app", ["com.example.absent", "Absent"])
def test_an_app_that_is_not_there_fails(open_app, app):
    _, session = open_app(one_button())
    assert session.perform(Launch(app=app), BRIEF).status == "failed"
