"""The unmodified client libraries, and the real adb program, drive the demo phone."""

import io
import subprocess
import time

import adbutils
import pytest
import uiautomator2
import wda
from PIL import Image

from devices.demo.phone import SLIDE_SECONDS
from devices.demo.server import DemoPhone

REMINDERS = "com.tapdeck.reminders"


def titles(demo):
    return [reminder["title"] for reminder in demo.state(REMINDERS)["reminders"]]


def test_uiautomator2_adds_a_reminder():
    with DemoPhone("android") as demo:
        phone = uiautomator2.connect(adbutils.AdbClient(demo.host, demo.port).device(demo.serial))
        try:
            phone.app_start(REMINDERS, ".MainActivity")
            time.sleep(SLIDE_SECONDS)
            assert phone.app_current()["package"] == REMINDERS
            phone(text="New Reminder").click()
            time.sleep(SLIDE_SECONDS)
            phone(resourceId=f"{REMINDERS}:id/title").set_text("Feed the cat 🐈")
            assert 'text="Feed the cat .."' in phone.dump_hierarchy()
            phone.xpath("Save").click()
            assert phone.screenshot().size == phone.window_size() == (1080, 2400)
        finally:
            phone.stop_uiautomator()
        assert titles(demo)[-1] == "Feed the cat 🐈"


def test_facebook_wda_adds_a_reminder():
    with DemoPhone("ios") as demo:
        phone = wda.Client(demo.url).session(REMINDERS)

        def tap(name):
            time.sleep(SLIDE_SECONDS)
            pending = [phone.source(format="json")]
            while (element := pending.pop())["name"] != name:
                pending.extend(element.get("children", ()))
            rect = element["rect"]
            phone.click(rect["x"] + rect["width"] // 2, rect["y"] + rect["height"] // 2)

        tap("add_reminder")
        tap("title")
        phone.send_keys("Feed the cat 🐈")
        assert "XCUIElementTypeKeyboard" in phone.source()
        tap("save")
        assert (phone.screenshot().size, tuple(phone.window_size())) == ((1179, 2556), (393, 852))
        assert titles(demo)[-1] == "Feed the cat 🐈"


@pytest.fixture
def adb():
    with DemoPhone("android") as demo:

        def run(*words):
            command = [adbutils.adb_path(), "-H", demo.host, "-P", str(demo.port), *map(str, words)]
            return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=30)

        yield demo, run


def test_the_adb_program_lists_launches_taps_and_takes_a_picture(adb):
    demo, run = adb
    assert f"{demo.serial}\tdevice".encode() in run("devices").stdout
    assert run("shell", "am", "start", "-n", "com.tapdeck.dice/.MainActivity").returncode == 0
    time.sleep(SLIDE_SECONDS)
    run("shell", "input", "tap", 540, 2005)
    assert [roll["sides"] for roll in demo.state("com.tapdeck.dice")["rolls"]] == [6]
    assert Image.open(io.BytesIO(run("exec-out", "screencap", "-p").stdout)).size == (1080, 2400)
    assert run("shell", "frobnicate").returncode == 127


def test_the_adb_program_pushes_and_pulls(adb, tmp_path):
    _, run = adb
    (tmp_path / "out").write_bytes(content := bytes(range(256)) * 1000)
    run("push", tmp_path / "out", "/data/local/tmp/file")
    run("pull", "/data/local/tmp/file", tmp_path / "back")
    assert (tmp_path / "back").read_bytes() == content


def test_the_adb_program_sees_an_unauthorised_and_an_unplugged_phone(adb):
    demo, run = adb
    demo.faults.adb_state = "unauthorized"
    assert b"unauthorized" in run("shell", "echo").stderr
    demo.faults.unplug()
    assert demo.serial.encode() not in run("devices").stdout
