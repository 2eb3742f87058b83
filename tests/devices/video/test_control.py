import math
import time

import pytest

from devices.errors import InputUnconfirmed, InvalidInput, PhoneUnreachable, StepFailed
from devices.screen.geometry import Point
from devices.video.control import MOST_CHARACTERS
from tests.support.phones import PAD, centre_of, eventually
from tests.support.video import mirror

# One for each way that input travels: scrcpy's socket, uiautomator2 and WebDriverAgent.
WAYS = ["scrcpy-4", "screenrecord", "mjpeg"]


def click(live, point, screen=None):
    live.control.down(point, screen or live.feed.slot.newest.screen)
    live.control.up(point)


def drain(live):
    """Inputs are ordered, so once this key has arrived, so has all before it."""
    live.control.key("volume_up")
    eventually(lambda: live.demo.inputs and live.demo.inputs[-1].text == "volume_up")
    eventually(lambda: live.gestures and live.gestures[-1].text == "volume_up")
    live.demo.inputs.pop()
    live.gestures.pop()


@pytest.mark.parametrize("kind", [*WAYS, "scrcpy-3"])
def test_a_click_lands_on_its_pixel_either_way_up(kind):
    with mirror(kind) as live:
        unit = 3 if kind == "mjpeg" else 1
        for count, screen in enumerate((live.screen, live.screen[::-1]), 1):
            eventually(lambda screen=screen: live.feed.slot.newest.screen == screen)
            point = Point(screen[0] - 150, centre_of(live.driver, "Pay").y)
            click(live, point)
            live.control.rotate()
            eventually(lambda count=count: len(live.gestures) == 2 * count)
            eventually(lambda count=count: live.demo.taps_on("Pay") == count)
            assert math.dist([at * unit for at in live.demo.inputs[-1].point], point) < 3
        assert [(g.kind, g.text) for g in live.gestures[1:]] == [
            ("rotate", "landscape"),
            ("tap", ""),
            ("rotate", "portrait"),
        ]


@pytest.mark.parametrize("kind", WAYS)
def test_input_aimed_at_an_old_size_is_dropped(kind):
    with mirror(kind) as live:
        live.driver.change_setting("rotation", "landscape")
        if kind == "scrcpy-4":
            eventually(lambda: live.feed.slot.newest.screen != live.screen)
        click(live, Point(500, 400), live.screen)
        live.control.wheel(Point(500, 400), live.screen, 0, -2)
        drain(live)
        assert live.demo.inputs == live.gestures == live.errors == []


@pytest.mark.parametrize("kind", WAYS)
def test_hold_drag_wheel_and_keys(kind):
    with mirror(kind) as live:
        control, pay = live.control, centre_of(live.driver, "Pay")
        control.down(pay, live.screen)
        time.sleep(0.65)
        control.up(pay)
        control.down(Point(500, 1800), live.screen)
        for y in range(1790, 1300, -10):
            control.move(Point(500, y))
        control.up(Point(500, -40))
        control.wheel(Point(500, 1800), live.screen, 0, -2)
        control.key("home")
        drain(live)
        wheel = "wheel" if kind == "scrcpy-4" else "swipe"
        assert [entry.kind for entry in live.demo.inputs] == ["long_press", "swipe", wheel, "key"]
        assert [gesture.kind for gesture in live.gestures] == ["hold", "drag", "wheel", "key"]
        drag = live.gestures[1]
        assert (len(drag.points), len(drag.times), drag.points[-1]) == (51, 51, (500, 0))
        assert live.demo.front_app != PAD


@pytest.mark.parametrize("kind", WAYS)
def test_text_in_any_script_arrives_in_order_and_spares_the_clipboard(kind):
    with mirror(kind) as live:
        if android := kind != "mjpeg":
            live.driver.automator.send("setClipboard", None, "mine")
        live.driver.tap(centre_of(live.driver, "Note"))
        pieces = ["a b';$(x)", "100%s", "日本語 🙂 é", "z" * 310]
        for piece in pieces:
            live.control.text(piece)
            live.control.key("delete")
        drain(live)
        assert live.demo.state(PAD)["note"] == "old" + "".join(piece[:-1] for piece in pieces)
        assert [gesture.text for gesture in live.gestures[::2]] == pieces
        assert not android or live.driver.automator.read("getClipboard") == "mine"


def test_a_pasted_line_break_does_not_submit_on_ios():
    with mirror("mjpeg") as live:
        live.driver.tap(centre_of(live.driver, "Note"))
        live.control.text("one\ntwo")
        eventually(lambda: live.errors)
        assert isinstance(live.errors[0], StepFailed)
        assert "entered" not in live.demo.state(PAD)


@pytest.mark.parametrize("kind", ["scrcpy-4", "mjpeg"])
def test_a_stop_in_mid_press_presses_nothing(kind):
    with mirror(kind) as live:
        pay = centre_of(live.driver, "Pay")
        live.control.down(pay, live.screen)
        drain(live)
        live.control.stop()
        live.control.up(pay)
        drain(live)
        assert live.demo.inputs == live.gestures == []


def test_closing_lifts_the_finger():
    with mirror("screenrecord") as live:
        live.control.down(Point(500, 1800), live.screen)
        live.control.move(Point(500, 1500))
        drain(live)
        live.control.close()
        assert [entry.kind for entry in live.demo.inputs] == ["swipe"]


def test_a_slow_phone_merges_moves_and_a_stop_drops_what_waits():
    with mirror("screenrecord") as live:
        # Sent one by one, the moves would take minutes.
        live.demo.faults.latency["input"] = 0.2
        live.control.down(Point(500, 1800), live.screen)
        for y in range(1800, 900, -1):
            live.control.move(Point(500, y))
        live.control.up(Point(500, 900))
        for _ in range(20):
            live.control.key("tab")
        eventually(lambda: live.gestures)
        live.control.stop()
        drain(live)
        assert len(live.demo.inputs) < 10


@pytest.mark.parametrize("kind", ["screenrecord", "mjpeg"])
def test_a_lost_reply_is_not_sent_again_and_drops_what_follows(kind):
    with mirror(kind) as live:
        live.demo.faults.latency["input"] = 0.2
        live.demo.faults.let_pass("input", 1 if kind == "screenrecord" else 0)
        live.demo.faults.lose_reply("input")
        click(live, centre_of(live.driver, "Pay"))
        live.control.key("home")
        eventually(lambda: live.errors)
        drain(live)
        assert isinstance(live.errors[0], InputUnconfirmed)
        assert (live.demo.taps_on("Pay"), live.demo.front_app, live.gestures) == (1, PAD, [])


@pytest.mark.parametrize("kind", ["scrcpy-4", "screenrecord"])
def test_a_phone_that_refuses_input_says_how_to_allow_it(kind):
    with mirror(kind) as live:
        live.demo.faults.refuse_input = True
        eventually(lambda: live.control.key("back") or live.errors)
        assert isinstance(live.errors[0], PhoneUnreachable)
        assert "Security settings" in str(live.errors[0])


def test_a_huge_paste_is_refused():
    with mirror("scrcpy-4") as live:
        live.control.text("x" * (MOST_CHARACTERS + 1))
        eventually(lambda: live.errors)
        assert isinstance(live.errors[0], InvalidInput)
