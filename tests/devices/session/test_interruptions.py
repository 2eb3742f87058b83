import pytest

from devices.actions.checks import NotSee
from devices.actions.touch import Tap
from devices.demo.views import Button, Dialog, Page, Text
from devices.selectors.selector import Selector
from devices.session.interruptions import Interruption
from devices.session.options import Options
from tests.support.pages import done

RATE_US = Interruption(Selector(text="Rate us"), Tap(target="Not now"))
HANDLED = "Handled the interruption “Rate us” with `tap: Not now`."


def prompt(ui, then=None):
    ui.show(Dialog("Rate us", "Do you like it?", [Button("Not now", then), Button("Rate")]))


def prompting_at_once(ui):
    if not ui.memory:
        ui.memory["asked"] = True
        prompt(ui)
    return Page("Start", [Text("Error"), Button("Go", lambda: ui.go(done))])


@pytest.fixture
def open_app(open_app):
    def with_interruptions(page):
        demo, session = open_app(page)
        session.look()
        session.interruptions = [RATE_US]
        return demo, session

    return with_interruptions


def labels(demo):
    return [entry.label for entry in demo.inputs]


def test_a_prompt_before_the_input_is_put_away_and_logged(open_app):
    demo, session = open_app(prompting_at_once)
    step = session.perform(Tap(target="Go"))
    assert (step.status, step.notes, labels(demo)) == ("passed", (HANDLED,), ["Not now", "Go"])


def test_a_prompt_after_the_input_is_not_its_answer(open_app):
    def slow(ui):
        return Page("Start", [Button("Go", lambda: (prompt(ui), ui.after(1.5, lambda: ui.go(done))))])

    demo, session = open_app(slow)
    step = session.perform(Tap(target="Go"))
    assert (bool(step.after.labelled("All done")), labels(demo)) == (True, ["Go", "Not now"])


def test_a_prompt_does_not_hide_what_must_be_absent(open_app):
    _, session = open_app(prompting_at_once)
    assert session.perform(NotSee(target="Error"), Options(timeout=0.5)).status == "failed"
    assert session.sees(Selector(text="Error"))


def test_a_step_that_answers_the_prompt_itself_is_left_to_do_so(open_app):
    demo, session = open_app(prompting_at_once)
    assert (session.perform(Tap(target="Rate")).notes, labels(demo)) == ((), ["Rate"])


@pytest.mark.parametrize("platform", ["android"])
def test_a_prompt_that_keeps_coming_back_fails_the_step(open_app):
    def nagging(ui):
        def again():
            ui.memory["count"] = count = ui.memory.get("count", 0) + 1
            ui.show(Dialog("Rate us", "Please" + "!" * count, [Button("Not now", again)]))

        if not ui.memory:
            again()
        return Page("Start", [Button("Go")])

    _, session = open_app(nagging)
    assert "came back 10 times" in session.perform(Tap(target="Go")).error
