"""`scroll_to` on a page that is about to leave, or whose list comes late."""

import pytest

from devices.actions.scroll import ScrollTo
from devices.actions.touch import Tap
from devices.demo.app import App
from devices.demo.views import Button, Field, Page, Text
from devices.session.options import Options
from devices.session.session import Session
from tests.support.phones import phone

APP = "com.example.lab"


def catalogue(_):
    return Page("Catalogue", [Text(f"Item {number}") for number in range(40)])


def code(ui):
    return Page("Code", [Field("Digits"), Button("Later", lambda: ui.after(4, lambda: ui.go(catalogue)))])


def form(_):
    return Page("Form", [Field("Name"), *(Text(f"Line {number}") for number in range(20))])


@pytest.fixture
def open_page(request):
    with phone("android", [App(APP, "Lab", request.param)]) as (demo, driver), Session(driver) as session:
        demo.launch(APP)
        yield demo, session


@pytest.mark.parametrize("open_page", [form], indirect=True)
def test_back_is_not_pressed_where_the_list_scrolls_above_the_keyboard(open_page):
    demo, session = open_page
    assert session.perform(Tap(target="Name")).after.keyboard
    assert session.perform(ScrollTo(target="Line 19")).status == "passed"
    assert {entry.kind for entry in demo.inputs} == {"tap", "swipe"}


@pytest.mark.parametrize("open_page", [code], indirect=True)
def test_a_list_that_arrives_within_the_timeout_is_searched(open_page):
    _, session = open_page
    session.perform(Tap(target="Later"), Options(expect_nothing=True))
    assert session.perform(ScrollTo(target="Item 25"), Options(timeout=30)).status == "passed"
