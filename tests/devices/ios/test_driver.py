import json
import threading
from contextlib import closing

import pytest
import wda

from devices.errors import CaptureFailed, InputUnconfirmed, PhoneUnreachable, StepFailed
from devices.ios import usbmux
from devices.ios.driver import IosDriver
from devices.screen.geometry import Point
from tests.support.phones import (
    PAD,
    UDID,
    centre_of,
    closed_port,
    demo_phone,
    listener,
    pad_app,
    usbmuxd,
    wiretapped,
)


@pytest.fixture
def demo():
    with demo_phone("ios", [pad_app()]) as started:
        started.launch(PAD)
        yield started


@pytest.fixture
def usbmuxd_at(monkeypatch):
    return lambda port: monkeypatch.setenv("USBMUXD_SOCKET_ADDRESS", f"127.0.0.1:{port}")


def posts(sent):
    """Each POST, as its route within the session and its body."""
    requests = (bytes(data).partition(b"\r\n\r\n") for data in sent if data.startswith(b"POST"))
    return [(head.split()[1].decode().split("/", 3)[-1], json.loads(body)) for head, _, body in requests]


@pytest.mark.parametrize("error", ["invalid session id", "possibly crashed"])
def test_the_library_taps_twice_after_an_error_and_we_do_not(demo, driver, error):
    demo.faults.error_after("input", error=error)
    with pytest.raises(InputUnconfirmed):
        driver.tap(Point(600, 2100))
    assert len(demo.inputs) == 1
    demo.faults.error_after("input", error=error)
    wda.Client(demo.url).tap(200, 700)
    assert len(demo.inputs) == 3


def test_a_lost_session_is_renewed_with_its_settings_and_leaves_the_app_running(demo):
    with wiretapped(demo) as (driver, sent):
        wda.Client(demo.url).session()
        assert driver.screen().labelled("Pay")
    assert [route for route, _ in posts(sent)] == ["session", "appium/settings"] * 2
    assert posts(sent)[2][1] == {"capabilities": {}}
    assert posts(sent)[3][1]["settings"]["waitForIdleTimeout"] == 0
    assert sent[-1].startswith(b"DELETE /session/") and demo.front_app == PAD


def test_reads_never_act(demo):
    with wiretapped(demo) as (driver, sent):
        sent.clear()
        driver.focus(driver.screen())
        assert driver.picture() and driver.front_app() == PAD
        assert (driver.apps(), driver.log(5), driver.take_toast()) == ([], [], None)
        assert all(data.startswith(b"GET") for data in sent)


def test_pixels_go_out_as_whole_points(demo):
    with wiretapped(demo) as (driver, sent):
        assert driver.screen().scale == 3
        sent.clear()
        driver.tap(Point(302, 2100))
        driver.long_press(Point(3, 2100), 0.01)
        assert posts(sent) == [
            ("wda/tap", {"x": 100, "y": 700}),
            ("wda/touchAndHold", {"x": 1, "y": 700, "duration": 0.01}),
        ]


@pytest.mark.parametrize("text", ["a\nb", "a\r", "a\tb", "a\bb"])
def test_text_that_would_act_as_keys_is_refused_before_the_field_is_touched(demo, driver, text):
    driver.tap(centre_of(driver, "old"))
    with pytest.raises(StepFailed, match="`press`"):
        driver.replace_text(text)
    assert demo.state(PAD) == {}


def test_hiding_the_keyboard_never_submits_the_form(demo, driver):
    driver.tap(centre_of(driver, "old"))
    assert driver.screen().keyboard
    with pytest.raises(StepFailed, match="no key that only hides it"):
        driver.hide_keyboard()
    assert driver.screen().keyboard is not None
    assert demo.state(PAD) == {}


def test_what_ios_cannot_do_fails_with_no_input(demo, driver):
    for call in (
        lambda: driver.reset(PAD),
        lambda: driver.set_permissions(PAD, {"camera": "allow"}),
        lambda: driver.press("recents"),
    ):
        with pytest.raises(StepFailed, match="iOS offers no way"):
            call()
    assert demo.inputs == []


def test_an_address_with_no_agent_says_to_start_it():
    with closed_port() as port, pytest.raises(PhoneUnreachable, match="start it"):
        IosDriver(f"http://127.0.0.1:{port}")


@pytest.mark.parametrize("body", [b"<html>", b"[]", b'{"value": null}', b'{"value": {"sessionId": "S"}}'])
def test_a_server_that_is_no_agent_is_unreachable(body):
    def answer(connection):
        connection.recv(4096)
        connection.sendall(b"HTTP/1.0 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body))
        while connection.recv(4096):
            pass

    with listener(answer) as port, pytest.raises(PhoneUnreachable, match="WebDriverAgent"):
        IosDriver(f"http://127.0.0.1:{port}")


def test_time_limits_hold_over_usb(demo, usbmuxd_at):
    with listener(usbmuxd([UDID], demo.port)) as port:
        usbmuxd_at(port)
        with closing(IosDriver(UDID, timeout=1.5)) as driver:
            demo.faults.hang("tree")
            with pytest.raises(CaptureFailed, match="in time"):
                driver.screen()


def test_a_stuck_usbmuxd_is_given_up_on(usbmuxd_at, monkeypatch):
    monkeypatch.setattr(usbmux, "_SECONDS", 0.1)
    done = threading.Event()
    with listener(lambda _: done.wait()) as port, pytest.raises(PhoneUnreachable, match="usbmuxd"):
        usbmuxd_at(port)
        IosDriver(UDID)
    done.set()


def test_an_iphone_may_be_unplugged_and_come_back(demo, usbmuxd_at):
    attached = [UDID]
    with listener(usbmuxd(attached, demo.port)) as port:
        usbmuxd_at(port)
        with closing(IosDriver(UDID)) as driver:
            pay = centre_of(driver, "Pay")
            attached.clear()
            with pytest.raises(PhoneUnreachable, match="not attached"):
                driver.tap(pay)
            attached.append(UDID)
            driver.tap(pay)
    assert demo.taps_on("Pay") == 1


def test_an_iphone_with_no_agent_says_to_start_it(usbmuxd_at):
    with listener(usbmuxd([UDID])) as port, pytest.raises(PhoneUnreachable, match="start it"):
        usbmuxd_at(port)
        IosDriver(UDID)
