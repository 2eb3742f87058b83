import io
import json
import sys
import zipfile

import pytest
from PIL import Image

from devices import abilities
from devices.abilities import SETTINGS, Place, cannot
from devices.errors import InputUnconfirmed, InvalidInput, StepFailed
from devices.screen.geometry import Point
from tests.support.phones import PAD, centre_of, demo_phone, driver_for, pad_app, phone

VALUES = {
    "switch": (True, False),
    "percent": (0, 40, 100),
    "rotation": ("landscape", "portrait"),
    "place": (Place(-33.85678, 151.2153), None),
}


def test_each_setting_is_read_back_or_refused_as_foretold(platform, driver):
    for name, setting in SETTINGS.items():
        for value in VALUES[setting.kind]:
            if reason := cannot(platform, name):
                with pytest.raises(StepFailed) as refusal:
                    driver.change_setting(name, value)
                assert str(refusal.value) == reason
            else:
                driver.change_setting(name, value)
                assert driver.setting(name) == value


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("wifi", 1),
        ("volume", 101),
        ("volume", True),
        ("rotation", "up"),
        ("location", Place(float("nan"), 0)),
    ],
)
def test_a_value_of_the_wrong_form_is_refused(name, value):
    with pytest.raises(InvalidInput, match=name):
        abilities.check_setting(name, value)


def test_a_change_that_does_not_take_fails(monkeypatch):
    monkeypatch.setattr(abilities, "_READ_BACK_SECONDS", 0)
    with pytest.raises(StepFailed, match="did not change Wi-Fi"):
        abilities.await_setting("wifi", True, lambda: False)


def test_wifi_stays_on_when_it_carries_adb():
    from devices.demo.server import DemoPhone

    with DemoPhone(serial="phone.test:5555") as demo:
        driver = driver_for(demo)
        with pytest.raises(StepFailed, match="by cable"):
            driver.change_setting("wifi", False)
        assert driver.setting("wifi") is True
        driver.close()


def test_closing_ends_a_simulated_location(platform):
    with demo_phone(platform) as demo:
        first = driver_for(demo)
        first.change_setting("location", Place(1, 2))
        first.close()
        second = driver_for(demo)
        assert second.setting("location") is None
        second.close()


def test_tree_picture_and_taps_agree_in_landscape(platform):
    with phone(platform, [pad_app()]) as (demo, driver):
        demo.launch(PAD)
        upright = driver.screen().box
        driver.change_setting("rotation", "landscape")
        box = driver.screen().box
        assert (box.width, box.height) == (upright.height, upright.width)
        assert Image.open(io.BytesIO(driver.picture())).size == (box.width, box.height)
        driver.tap(Point(box.width - 200, centre_of(driver, "Pay").y))
        assert demo.taps_on("Pay") == 1


def test_drag_and_pinch(platform, demo, driver):
    driver.drag(Point(300, 1500), Point(600, 1800), 0.05, 0.05)
    driver.pinch(Point(540, 1200), 120, 600, 0.02)
    unit = 3 if platform == "ios" else 1
    drag, pinch = demo.inputs
    assert (drag.kind, drag.point, drag.end) == (
        "swipe",
        (300 / unit, 1500 / unit),
        (600 / unit, 1800 / unit),
    )
    assert (pinch.point, pinch.spreads) == ((540 / unit, 1200 / unit), (120 / unit, 600 / unit))


def test_a_broken_drag_lifts_its_finger():
    with phone("android") as (demo, driver):
        demo.faults.let_pass("input", 2)
        demo.faults.error_before("input")
        with pytest.raises(InputUnconfirmed):
            driver.drag(Point(300, 1500), Point(600, 1800), 0, 0.06)
        assert [entry.kind for entry in demo.inputs] == ["swipe"]


def apk(path, member="AndroidManifest.xml"):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(member, "x")
    return path


def test_installing_an_apk(tmp_path):
    with phone("android") as (demo, driver):
        driver.install(apk(tmp_path / "my app; 1.apk"))
        [entry] = demo.inputs
        assert "No such file" in driver.phone.shell(["md5sum", entry.text])
        with pytest.raises(StepFailed, match="INSTALL_PARSE_FAILED"):
            driver.install(apk(tmp_path / "empty.apk", "other"))
        with pytest.raises(InvalidInput, match="not an APK"):
            driver.install(apk(tmp_path / "bundle.aab"))
        with pytest.raises(InvalidInput, match="Cannot read"):
            driver.install(tmp_path / "absent.apk")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for xcrun is a shell script")
def test_installing_on_the_simulator_of_that_name(tmp_path, monkeypatch):
    booted = {"devices": {"iOS": [{"name": "Other", "udid": "A"}, {"name": "Tapdeck Demo", "udid": "B"}]}}
    xcrun = tmp_path / "xcrun"
    xcrun.write_text(
        f"#!/bin/sh\ncase \"$*\" in *list*) echo '{json.dumps(booted)}';;\n"
        f'*Bad.app) echo "Missing bundle ID" >&2; exit 1;;\n*) echo "$*" > "{tmp_path}/called";; esac\n'
    )
    for name in ("Good.app", "Bad.app"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("PATH", str(tmp_path))
    with phone("ios") as (_, driver):
        with pytest.raises(StepFailed, match="needs Xcode"):
            driver.install(tmp_path / "Good.app")
        xcrun.chmod(0o755)
        driver.install(tmp_path / "Good.app")
        assert (tmp_path / "called").read_text() == f"simctl install B {tmp_path}/Good.app\n"
        with pytest.raises(StepFailed, match="Missing bundle ID"):
            driver.install(tmp_path / "Bad.app")
