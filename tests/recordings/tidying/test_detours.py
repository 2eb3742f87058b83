import pytest
import yaml

from devices.actions.touch import Press, Tap
from devices.selectors.matching import find
from devices.session.transition import Transition
from recordings.recorder import Recorder
from tests.support.trees import android, band, button, label, node, page


def join(enabled=True):
    rows = (
        node("LinearLayout", band(top), label(name, band(top)), clickable=True)
        for name, top in (("Terms", 400), ("Privacy", 600), ("Plans", 800))
    )
    listing = node("ListView", (0, 400, 1080, 1200), *rows, scrollable=True)
    return android(page(label("Join", band(100)), listing, button("Continue", band(1500), enabled=enabled)))


def saved(*names, first=None):
    recorder, screen = Recorder(), first or join()
    for name in names:
        action = Press(key="back") if name == "back" else Tap(target=name)
        target = None if name == "back" else find(screen, action.selector)[0]
        after = join() if name == "back" else android(page(label(name, band(100))))
        where = {
            "before": screen,
            "after": after,
            "app_before": "com.example.a",
            "app_after": "com.example.a",
        }
        recorder.observe(
            Transition(action=action, status="passed", answer="answered", target=target, **where)
        )
        screen = after
    return [step.get("tap") or step["press"] for step in yaml.safe_load(recorder.text("Test"))["steps"][1:]]


@pytest.mark.parametrize(
    "names",
    [["Terms", "back", "Continue"], ["Terms", "back", "Privacy", "back", "Continue"], ["Terms", "back"]],
)
def test_a_visit_that_may_unlock_something_stays(names):
    assert saved(*names) == names


def test_wrong_rows_go_unless_they_changed_the_page():
    assert saved("Terms", "back", "Privacy", "back", "Plans") == ["Plans"]
    assert saved("Terms", "back", "Plans", first=join(enabled=False)) == ["Terms", "back", "Plans"]
