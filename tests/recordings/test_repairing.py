"""A macro is recorded on one version of an app, and played on the next."""

import pytest

from devices.actions.apps import Launch
from devices.actions.touch import Tap
from devices.demo.app import App
from devices.demo.views import Button, Item, Page, Text
from devices.session.session import Session
from recordings.loading import load_macro
from recordings.player import Player
from recordings.recorder import Recorder
from recordings.saving import save_recording
from recordings.side_file import side_path
from tests.support.pages import done
from tests.support.phones import phone

APP = "com.example.lab"


def profile(ui):
    state = ui.state
    rows = [
        Item([Text(name, id="name"), Button("Open", lambda: ui.go(done), id=state["row"])])
        for name in state["rows"]
    ]
    button = [Button(state["button"], lambda: ui.go(done), id="proceed")] if state["button"] else []
    return Page("Your profile", [Text("Tell us about yourself"), *rows, *button, Button("Help", id="help")])


@pytest.fixture
def record_then_play(tmp_path):
    state = {"button": "Continue", "row": "open", "rows": ["Work", "Family"]}
    with phone("android", [App(APP, "Lab", profile, state)]) as (demo, driver), Session(driver) as session:

        def record_then_play(target, update, edit=str, tamper=lambda path: None, **player):
            recorder, path, steps = Recorder(), tmp_path / "flow.yaml", []
            for action in (Launch(app=APP), Tap(target=target)):
                recorder.observe(session.perform(action))
            save_recording(path, recorder.recording("Flow"))
            path.write_text(edit(path.read_text()) + "timeout: 0.5\n")
            tamper(side_path(path))
            demo.state(APP).update(update)
            demo.inputs.clear()
            Player(session, load_macro(path), on_step=steps.append, **player).play()
            return steps[-1], [entry.label for entry in demo.inputs if entry.kind == "tap"]

        yield record_then_play


def test_an_unchanged_app_needs_no_repair(record_then_play):
    step, taps = record_then_play("Continue", {})
    assert (step.status, step.repair, taps) == ("passed", None, ["Continue"])


def test_a_reworded_button_is_repaired_and_the_change_is_offered(record_then_play):
    step, taps = record_then_play("Continue", {"button": "Next"})
    assert (step.status, taps) == ("repaired", ["Next"])
    assert (step.repair.old.text, step.repair.new.text, step.repair.line) == (
        "Continue",
        "Next",
        step.line,
    )


def test_a_button_keeps_its_row(record_then_play):
    step, _ = record_then_play({"id": "open", "in_row": "Family"}, {"row": "view_button"})
    assert (step.status, str(step.repair.new)) == ("repaired", "{text: Open, in_row: Family}")


@pytest.mark.parametrize(
    ("target", "update", "more", "cause"),
    [
        ("Continue", {"button": ""}, {}, "to appear"),
        ("Continue", {"button": "Next"}, {"strict": True}, "to appear"),
        ("Continue", {"button": "Continue to pay"}, {}, "to appear"),
        (
            "Continue",
            {"button": "Next"},
            {"edit": lambda text: text + "    risky: true\n"},
            "a risky step is never repaired",
        ),
        ({"text": "Open", "in_row": "Family"}, {"rows": ["Work", "Families"]}, {}, "to appear"),
        (
            "Continue",
            {"button": "Next"},
            {"edit": lambda text: text.replace("tap: Continue", "tap: ${b}") + "params: {b: Continue}\n"},
            "to appear",
        ),
        ("Continue", {"button": "Next"}, {"tamper": lambda side: side.write_text("{")}, "is damaged"),
        ("Continue", {"button": "Next"}, {"tamper": lambda side: side.unlink()}, "to appear"),
    ],
    ids=["removed", "strict", "now risky", "risky", "anchor", "parameter", "damaged", "no side file"],
)
def test_when_in_doubt_it_fails_and_taps_nothing(record_then_play, target, update, more, cause):
    step, taps = record_then_play(target, update, **more)
    assert (step.status, taps) == ("failed", [])
    assert cause in step.error
