"""Finding phones, connecting to them, and what the driver of either platform then promises."""

import io
import logging
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from PIL import Image

from devices.connect import connect
from devices.discovery import Listed, list_phones
from devices.errors import CaptureFailed, InputUnconfirmed, InvalidInput, PhoneUnreachable, StepFailed
from devices.screen.geometry import Point
from tests.support.phones import (
    PAD,
    UDID,
    adb_listing,
    centre_of,
    closed_port,
    demo_phone,
    driver_for,
    eventually,
    listener,
    pad_app,
    usbmuxd,
)

LISTING = (
    "emulator-5554          device product:sdk model:Pixel_8 device:emu transport_id:1\n"
    "R58M                   unauthorized usb:1-1 transport_id:2\n"
    "adb-X (2)._adb-tls-connect._tcp offline transport_id:3\n"
    "0A1B                   no permissions (missing udev rules?); see [http://x/device.html] usb:1-2\n"
)


@pytest.fixture
def adb_at(monkeypatch):
    return lambda port: monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(port))


@pytest.fixture
def usbmuxd_at(monkeypatch):
    return lambda port: monkeypatch.setenv("USBMUXD_SOCKET_ADDRESS", f"127.0.0.1:{port}")


def in_new_process(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=True)


def test_phones_in_every_state_are_listed_with_their_fix(adb_at, usbmuxd_at):
    with listener(adb_listing(LISTING)) as adb, listener(usbmuxd([UDID.replace("-", ""), UDID])) as mux:
        adb_at(adb)
        usbmuxd_at(mux)
        ready, locked, offline, forbidden, iphone = list_phones()
    assert ready == Listed("emulator-5554", "android", "Pixel 8", "device", None)
    assert "Allow USB debugging" in locked.problem
    assert (offline.serial, offline.state) == ("adb-X (2)._adb-tls-connect._tcp", "offline")
    assert forbidden.state == "no permissions" and "udev" in forbidden.problem
    assert iphone == Listed(UDID, "ios", "iPhone", "device", None)


def test_a_missing_adb_does_not_hide_iphones(adb_at, usbmuxd_at):
    with closed_port() as nothing, listener(usbmuxd([UDID])) as mux:
        adb_at(nothing)
        usbmuxd_at(mux)
        assert [phone.serial for phone in list_phones()] == [UDID]


@pytest.mark.parametrize("address", ["UNIX:{folder}/absent", "{folder}/absent", "127.0.0.1:port"])
def test_a_missing_usbmuxd_does_not_hide_android_phones(adb_at, monkeypatch, tmp_path, address):
    monkeypatch.setenv("USBMUXD_SOCKET_ADDRESS", address.format(folder=tmp_path))
    with listener(adb_listing(LISTING)) as adb:
        adb_at(adb)
        assert len(list_phones()) == 4


@pytest.mark.parametrize("reply", [b"", b"HTTP/1.1 400 Bad Request\r\n\r\n", b"OKAYzzzz", b"\x14\0\0\0" * 5])
def test_some_other_server_on_either_port_means_no_phones(adb_at, usbmuxd_at, reply):
    def answer(connection):
        connection.recv(4096)
        connection.sendall(reply)

    with listener(answer) as port:
        adb_at(port)
        usbmuxd_at(port)
        assert list_phones() == []


def test_with_no_phone_the_demo_is_suggested():
    with pytest.raises(PhoneUnreachable, match="--device demo"):
        connect(None)


def test_with_several_phones_the_choices_are_listed(adb_at):
    with listener(adb_listing(LISTING)) as adb:
        adb_at(adb)
        with pytest.raises(InvalidInput, match=r"emulator-5554 \(Pixel 8\), R58M \(unauthorized\)"):
            connect(None)


def test_the_only_phone_says_why_it_cannot_be_used(adb_at):
    with listener(adb_listing("R58M unauthorized\n")) as adb:
        adb_at(adb)
        with pytest.raises(PhoneUnreachable, match="R58M has not authorised"):
            connect(None)


def test_an_android_phone_is_found_alone_by_serial_or_by_variable(adb_at, monkeypatch):
    with demo_phone("android") as demo:
        adb_at(demo.port)
        for device in (None, demo.serial, f" {demo.serial}\n"):
            driver = connect(device)
            driver.close()
            assert (driver.info.serial, driver.info.platform) == (demo.serial, "android")
        monkeypatch.setenv("ANDROID_SERIAL", "another")
        with pytest.raises(PhoneUnreachable, match="another is not attached"):
            connect(None)


def test_an_iphone_is_found_alone_by_udid_or_by_url(usbmuxd_at, monkeypatch):
    with demo_phone("ios") as demo, listener(usbmuxd([UDID], demo.port)) as mux, closed_port() as proxy:
        usbmuxd_at(mux)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name)
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy}")
        for device in (None, UDID, demo.url, demo.url + "/"):
            driver = connect(device)
            assert driver.screen().platform == "ios"
            assert driver.info.serial == (device or UDID)
            driver.close()


@pytest.mark.parametrize(("name", "kind"), [("demo", "android"), ("demo-ios", "ios")])
def test_the_demo_phone_lives_as_long_as_its_driver(name, kind, monkeypatch):
    reached = set()
    create_connection = socket.create_connection

    def noting(address, *rest, **named):
        reached.add(address)
        return create_connection(address, *rest, **named)

    monkeypatch.setattr(socket, "create_connection", noting)
    driver = connect(name)
    assert (driver.info.serial, driver.screen().platform) == (name, kind)
    driver.close()
    driver.close()
    assert reached
    for address in list(reached):
        with pytest.raises(ConnectionRefusedError):
            create_connection(address)


@pytest.mark.parametrize(
    "device",
    [
        "",
        " ",
        "a\nb",
        "x" * 5000,
        "ftp://127.0.0.1:{port}",
        "http://",
        "http://127.0.0.1:port",
        "http://127.0.0.1:{port}/a b",
        "http://me:hunter2@127.0.0.1:{port}",
        "A1B2C3D4-0000-1111-2222-333344445555",
    ],
    ids=lambda device: device[:40],
)
def test_a_name_that_cannot_be_a_phone_is_refused(device):
    with closed_port() as port, pytest.raises(InvalidInput) as refusal:
        connect(device.format(port=port))
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize("port", ["adb", "70000"])
def test_a_bad_adb_port_is_named(port):
    code = (
        "from devices.connect import connect, InvalidInput\n"
        "try: connect('serial')\n"
        "except InvalidInput as error: print(error)"
    )
    assert "ANDROID_ADB_SERVER_PORT" in in_new_process(code, ANDROID_ADB_SERVER_PORT=port).stdout


@pytest.mark.parametrize(("name", "unused"), [("demo", "wda"), ("demo-ios", "adbutils")])
def test_only_the_platform_in_use_is_imported(name, unused):
    code = f"import sys, devices.connect as c; c.connect({name!r}).close(); print(*sys.modules)"
    assert not {unused, "uiautomator2"} & set(in_new_process(code).stdout.split())


@pytest.fixture
def demo(platform):
    with demo_phone(platform, [pad_app()]) as started:
        started.launch(PAD)
        yield started


def test_tree_picture_and_taps_share_one_grid_of_pixels(demo, driver):
    assert driver.info.model and driver.info.os_version
    assert Image.open(io.BytesIO(driver.picture())).size == driver.screen().box[2:]
    box = driver.screen().labelled("Pay")[-1].box
    driver.tap(Point(box.left + 2, box.top + 2))
    driver.tap(Point(box.right - 3, box.bottom - 3))
    driver.tap(Point(box.centre.x, box.bottom + 6))
    assert [entry.label == "Pay" for entry in demo.inputs] == [True, True, False]


def test_small_negative_and_fractional_coordinates_are_still_pixels(demo, driver):
    driver.tap(Point(0.4, -7))
    assert [entry.point for entry in demo.inputs] == [(0, 0)]


def test_gestures_arrive_as_themselves(demo, driver):
    pay = centre_of(driver, "Pay")
    driver.double_tap(pay)
    driver.long_press(pay, 0.6)
    driver.swipe(Point(600, 1500), Point(600, 900), 0.05)
    assert [entry.kind for entry in demo.inputs] == ["tap", "tap", "long_press", "swipe"]
    assert demo.inputs[-1].point[1] / demo.inputs[-1].end[1] == pytest.approx(1500 / 900)


def test_text_replaces_the_focused_fields_content_and_is_never_logged(demo, driver, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    assert driver.focus(driver.screen()) is None
    with pytest.raises(StepFailed, match="No field has the focus"):
        driver.replace_text("lost")
    driver.tap(centre_of(driver, "old"))
    assert driver.focus(driver.screen()).holds(centre_of(driver, "old"))
    for text in ("hunter2 $(x) 'é\" 你好 😀", "", "abc"):
        driver.replace_text(text)
        assert demo.state(PAD)["note"] == text
    driver.press("delete")
    driver.press("enter")
    assert demo.state(PAD) == {"note": "ab", "entered": True}
    assert [entry.kind for entry in demo.inputs].count("tap") == 1
    assert "hunter2" not in "".join([caplog.text, *capfd.readouterr(), *driver.log(60)])


def test_back_home_launch_stop_and_urls(demo, driver):
    driver.tap(centre_of(driver, "More"))
    eventually(lambda: not driver.screen().labelled("Pay"))
    driver.press("back")
    eventually(lambda: driver.screen().labelled("Pay"))
    driver.press("home")
    assert driver.front_app() != PAD
    driver.launch(PAD)
    assert driver.front_app() == PAD
    driver.stop(PAD)
    assert driver.front_app() != PAD
    url = "pad://open?a=1&b='2';c=$(d) `e`"
    driver.open_url(url)
    assert (driver.front_app(), demo.inputs[-1].text) == (PAD, url)
    with pytest.raises(StepFailed, match="No app"):
        driver.launch("com.example.absent")
    with pytest.raises(StepFailed, match="No app"):
        driver.open_url("absent://x")


@pytest.mark.parametrize(
    ("fault", "taps"), [("error_after", 1), ("lose_reply", 1), ("error_before", 0), ("lose_request", 0)]
)
def test_an_input_is_never_sent_again(demo, driver, fault, taps):
    pay = centre_of(driver, "Pay")
    getattr(demo.faults, fault)("input")
    with pytest.raises(InputUnconfirmed):
        driver.tap(pay)
    assert driver.screen().labelled("Pay")
    assert demo.taps_on("Pay") == taps


def test_a_launch_is_never_sent_again(demo, driver):
    demo.faults.lose_reply("app")
    with pytest.raises(InputUnconfirmed):
        driver.launch(PAD)
    assert [entry.kind for entry in demo.inputs] == ["launch"]


def test_every_call_has_a_time_limit(demo):
    with closing(driver_for(demo, timeout=1.5)) as driver, ThreadPoolExecutor() as pool:
        pay = centre_of(driver, "Pay")
        demo.faults.hang("input", after_effect=True)
        demo.faults.hang("tree")
        tap, read = pool.submit(driver.tap, pay), pool.submit(driver.screen)
        with pytest.raises(InputUnconfirmed, match="in time"):
            tap.result()
        with pytest.raises(CaptureFailed, match="in time"):
            read.result()
        assert demo.taps_on("Pay") == 1


@pytest.mark.parametrize("fault", ["error_before", "lose_reply"])
def test_a_read_gets_one_more_try(demo, driver, fault):
    getattr(demo.faults, fault)("tree")
    assert driver.screen().labelled("Pay")
    getattr(demo.faults, fault)("tree", times=2)
    with pytest.raises(CaptureFailed):
        driver.screen()


@pytest.mark.parametrize("fault", ["empty_dump", "null_dump"])
def test_an_empty_dump_is_no_screen(demo, driver, fault):
    getattr(demo.faults, fault)()
    with pytest.raises(CaptureFailed):
        driver.screen()
    assert driver.screen().labelled("Pay")


def test_an_unplugged_phone_is_unreachable_until_it_comes_back(demo, driver):
    pay = centre_of(driver, "Pay")
    demo.faults.unplug()
    for call in (driver.screen, driver.picture, lambda: driver.tap(pay), lambda: driver_for(demo)):
        with pytest.raises(PhoneUnreachable, match="; "):
            call()
    demo.faults.plug()
    driver.tap(pay)
    assert demo.taps_on("Pay") == 1


def test_reads_may_come_from_many_threads(driver):
    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(lambda _: driver.screen().labelled("Pay"), range(12)))


def test_a_closed_driver_stays_closed_and_closing_never_raises(demo, driver):
    driver.close()
    with pytest.raises(PhoneUnreachable, match="closed"):
        driver.screen()
    other = driver_for(demo)
    demo.close()
    other.close()
