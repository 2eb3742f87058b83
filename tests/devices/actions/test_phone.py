"""The actions that work on the phone itself, and not on its screen."""

import re
import sys
from itertools import pairwise

import pytest
from pydantic import ValidationError

from devices.abilities import ROTATIONS, Place
from devices.actions.catalogue import ACTIONS
from devices.android import gallery, packages
from devices.android.settings import Display
from devices.demo.android.gallery import Gallery
from devices.demo.android.shell import Shell
from devices.demo.app import App
from devices.demo.views import Field, Page, Text
from tests.support import phones
from tests.support.mac import pretend_mac

LAB = "com.example.lab"
on_android = pytest.mark.parametrize("platform", ["android"])


@pytest.fixture
def phone(lab):
    return lab(lambda ui: Page("Lab", [Text("Hello"), Field("Code")]))


def media(folder, *names):
    for name in names:
        (folder / name).write_bytes(name.encode())
    return [str(folder / name) for name in names]


def listed(phone, table):
    rows = phone.session.driver.phone.shell(
        ["content", "query", "--uri", f"content://media/external/{table}/media"]
    )
    return re.findall("/0/(.*)", rows)


@on_android
def test_media_is_indexed_and_never_replaces_an_item(phone, tmp_path):
    files = media(tmp_path, "a; é'b.png", ".c.JPG", "d.mp4")
    assert phone.do("add_media", files).error is None
    assert phone.do("add_media", files[1]).error is None
    names = ["a_ é_b.png", "_c.JPG", "_c (1).JPG"]
    assert listed(phone, "images") == [f"Pictures/Tapdeck/{name}" for name in names]
    assert listed(phone, "video") == ["Movies/Tapdeck/d.mp4"]


@on_android
def test_one_bad_file_adds_none(phone, tmp_path):
    good, key = media(tmp_path, "a.png", "key.pem")
    (tmp_path / "empty.png").touch()
    for bad, cause in (
        (key, "no photo"),
        (tmp_path / "b.png", "no file"),
        (tmp_path / "empty.png", "is empty"),
    ):
        assert cause in phone.do("add_media", [good, str(bad)]).error
    assert listed(phone, "images") == []


@on_android
def test_what_android_silently_leaves_undone_fails(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(Gallery, "_broadcast", lambda *_: "")
    monkeypatch.setattr(Shell, "_kill", lambda *_: "")
    monkeypatch.setattr(gallery, "_INDEX_SECONDS", 0)
    monkeypatch.setattr(packages, "_KILL_SECONDS", 0)
    phone = lab(lambda ui: Page("Lab", [Text("Hello")]))
    assert "did not take" in phone.do("add_media", media(tmp_path, "a.png")).error
    assert "alive" in phone.do("kill", LAB).error


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in for xcrun is a script.")
@pytest.mark.parametrize("platform", ["ios"])
def test_a_simulator_gets_media_through_simctl(phone, tmp_path, monkeypatch):
    mac, files = pretend_mac(tmp_path, monkeypatch), media(tmp_path, "a.png")
    mac.program("xcrun", 'print(json.dumps({"devices": {"iOS": [{"udid": "U", "name": "Tapdeck Demo"}]}}))')
    assert phone.do("add_media", files).error is None
    assert mac.last_call("xcrun")[2:] == ["simctl", "addmedia", "U", *files]


def test_an_app_is_killed_from_the_background(phone):
    assert phone.do("kill", LAB).error is None
    assert [(entry.kind, entry.text) for entry in phone.demo.inputs] == [("key", "home"), ("stop", LAB)]


def test_access_to_all_files_is_a_permission_too():
    app = App(
        LAB, "Lab", lambda ui: Page("Lab", []), permissions=["android.permission.MANAGE_EXTERNAL_STORAGE"]
    )
    with phones.demo_phone("android", [app]) as demo, phones.wiretapped(demo) as (driver, sent):
        driver.set_permissions(LAB, {"all": "allow"})
    wire = b"".join(map(bytes, sent))
    assert f"appops set --uid {LAB} MANAGE_EXTERNAL_STORAGE allow".encode() in wire
    assert b"pm grant" not in wire


def test_each_rotation_is_told_back(phone):
    for rotation in reversed(ROTATIONS):
        step = phone.do("device", {"rotation": rotation})
        assert (step.error, phone.session.driver.setting("rotation")) == (None, rotation)
        assert (step.after.box.width > step.after.box.height) == rotation.startswith("landscape")


def test_a_tablet_is_naturally_in_landscape():
    assert (
        Display(2000, 1200, 0).rotations[:2]
        == Display(1200, 2000, 1).rotations[:2]
        == ("landscape", "portrait")
    )


def test_a_switch_is_toggled_and_checked(phone):
    for now, other in (("on", "off"), ("off", "on")):
        phone.do("device", {"dark_mode": "toggle"})
        assert phone.do("device_is", {"dark_mode": now}).error is None
        assert f"dark mode to be {other}" in phone.do("device_is", {"dark_mode": other}, timeout=0).error


@on_android
def test_a_route_visits_each_place_and_crosses_the_date_line_the_short_way(phone, monkeypatch):
    driver, fixes = phone.session.driver, []
    change = driver.change_setting
    monkeypatch.setattr(
        driver, "change_setting", lambda name, place: (change(name, place), fixes.append(place))
    )
    # The first leg is 222 m, and the second 111 m.
    step = phone.do("travel", {"through": ["0, 179.999", "0, -179.999", "0.001, -179.999"], "speed": 150})
    assert step.error is None and step.seconds >= 2.2
    assert fixes[0] == Place(0, 179.999) and Place(0, -179.999) in fixes
    assert all(abs(fix.longitude) >= 179.999 for fix in fixes)
    assert all(a != b for a, b in pairwise(fixes))
    assert driver.setting("location") == Place(0.001, -179.999)


@on_android
def test_a_random_value_is_new_each_time(phone):
    for _ in range(2):
        step = phone.do("type_random", {"into": "Code", "kind": "number", "length": 12, "append": True})
    code = next(element.text for element in step.after.content if element.role == "field")
    assert re.fullmatch(r"\d{24}", code) and code[:12] != code[12:] and code[12:] in step.notes[-1]


@pytest.mark.parametrize(
    ("verb", "written"),
    [
        ("travel", ["0, 0", "1, 1"]),
        ("travel", ["0, 0", "off"]),
        ("travel", ["91, 0"]),
        ("type_random", {"kind": "email", "length": 3}),
        ("add_media", []),
        ("set_permissions", {"permissions": {}}),
        ("device_is", {"wifi": "toggle"}),
        ("device_is", {}),
    ],
)
def test_what_makes_no_sense_is_refused(verb, written):
    with pytest.raises(ValidationError):
        ACTIONS[verb].model_validate(ACTIONS[verb].expand(written))
