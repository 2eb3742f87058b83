import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from devices.android.adb import AdbPhone, AdbServer, NotListening
from devices.demo.server import DemoPhone
from devices.errors import InvalidInput
from studio.window.connecting.addresses import Address, load_addresses, remember, server_address
from tests.support.mac import SERVES, pretend_mac
from tests.support.phones import _relay, adb_listing, closed_port, demo_phone, listener
from tests.support.window import opened, spin
from widgets.dialogs.add_phone import AddPhoneDialog


def menu(user):
    return "\n".join(action.text() for action in user.window.top_bar.picker.choices.actions())


def add(user, kind, address):
    user.pick_phone("Add a phone")
    dialog = user.dialog(AddPhoneDialog)
    user.click(dialog.kinds[kind])
    dialog.address.setText(address)
    return dialog


def is_on(user, serial):
    return user.phone and user.phone.session.driver.info.serial == serial


@pytest.fixture
def behind_adb(stack, monkeypatch):
    """An Android phone behind an adb server that takes note of requests. No address is ever dialled."""
    phone = stack.enter_context(DemoPhone("android", serial="192.0.2.7:41235"))
    phone.requests = []

    def handle(connection):
        size = int(connection.recv(4, socket.MSG_PEEK | socket.MSG_WAITALL) or b"0", 16)
        request = connection.recv(4 + size, socket.MSG_PEEK | socket.MSG_WAITALL)[4:].decode()
        phone.requests.append(request)
        if request.startswith("host:connect:"):
            phone.faults.plug()
            reply = f"connected to {phone.serial}"
        elif request.startswith("host:pair:"):
            reply = "Successfully paired" if ":123456:" in request else "Failed: Wrong password"
        else:
            with socket.create_connection((phone.host, phone.port)) as onward:
                return _relay(connection, onward)
        connection.recv(4 + size)
        return connection.sendall(b"OKAY%04x%s" % (len(reply), reply.encode()))

    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(stack.enter_context(listener(handle))))
    phone.faults.unplug()
    return phone


def test_a_phone_that_is_plugged_in_is_listed_and_offered_with_no_polling(behind_adb, start):
    user = start(device=None)
    asked = len(behind_adb.requests)
    spin(1)
    assert len(behind_adb.requests) == asked and behind_adb.serial not in menu(user)
    behind_adb.faults.adb_state = "unauthorized"
    behind_adb.faults.plug()
    user.until(lambda: "Allow USB debugging" in menu(user))
    assert is_on(user, "demo")
    user.click(user.offer("Use it"))

    checks = user.window.inspector.checks
    user.until(lambda: checks.isVisible() and checks.entries)
    assert (checks.entries[0].check.name, checks.entries[0].check.status) == ("Authorisation", "failed")
    assert "Model" not in [entry.check.name for entry in checks.entries]
    user.click(checks.entries[0].copy_buttons[0])
    assert "Allow USB debugging" in QGuiApplication.clipboard().text()
    behind_adb.faults.adb_state = "offline"
    user.until(lambda: "offline" in checks.entries[0].check.detail)
    user.click(checks.entries[0].copy_buttons[0])
    assert QGuiApplication.clipboard().text() == "adb reconnect offline"
    behind_adb.faults.adb_state = "device"
    user.until(lambda: is_on(user, behind_adb.serial))
    assert not checks.isVisible()

    user.pick_phone("Check the set-up")
    first = user.until(lambda: checks.again_button.isEnabled() and checks.entries)
    assert {"Model", "uiautomator2"} <= {entry.check.name for entry in first}
    user.click(checks.again_button)
    user.until(lambda: checks.entries is not first)
    user.ready().do("tap Dice")
    assert behind_adb.front_app == "com.tapdeck.dice"


def test_wifi_pairs_connects_and_connects_again_when_chosen(behind_adb, start):
    user = start()
    dialog = add(user, "wifi", "")
    dialog.pairing_address.setText("192.0.2.7:37099")
    for code, verdict in (("000000", "did not accept"), ("123456", "Paired")):
        dialog.code.setText(code)
        dialog.code.setFocus()
        QTest.keyClick(dialog.code, Qt.Key.Key_Return)
        user.until(lambda verdict=verdict: verdict in dialog.verdict.text())
    QTest.keyClicks(dialog.address, "41235")
    user.click(dialog.confirm_button)
    user.until(lambda: is_on(user, behind_adb.serial))
    user.pick_phone("iOS")
    user.until(lambda: is_on(user, "demo-ios"))
    behind_adb.faults.unplug()
    behind_adb.requests.clear()
    user.pick_phone("Wi-Fi · 192.0.2.7:41235")
    user.until(lambda: is_on(user, behind_adb.serial))
    assert "host:connect:192.0.2.7:41235" in behind_adb.requests


def test_addresses_are_remembered_once_they_answer_and_can_be_forgotten(stack):
    android, iphone = (stack.enter_context(demo_phone(platform)) for platform in ("android", "ios"))
    remote = f"adb://127.0.0.1:{android.port}"
    with opened() as user:
        dialog = add(user.ready(), "agent", f"127.0.0.1:{stack.enter_context(closed_port())}")
        user.click(dialog.confirm_button)
        user.until(lambda: dialog.verdict.property("kind") == "bad")
        assert load_addresses() == []
        dialog.address.setText(f" {iphone.url} ")
        user.click(dialog.confirm_button)
        user.until(lambda: is_on(user, iphone.url))
        user.click(add(user, "server", f"127.0.0.1:{android.port}").confirm_button)
        user.until(lambda: is_on(user, f"{remote}/{android.serial}"))
    assert android.inputs == iphone.inputs == []
    with opened(None) as user:
        user.until(lambda: f"{remote}/{android.serial}" in menu(user) and iphone.url in menu(user))
        assert is_on(user.ready(), "demo")
        android.faults.unplug()
        user.until(lambda: "It lists no phone" in menu(user))
        android.faults.plug()
        user.until(lambda: android.serial in menu(user))
        user.window.top_bar.picker.forgettable.actions()[1].trigger()
        user.until(lambda: remote not in menu(user))
    assert [address.device for address in load_addresses()] == [iphone.url]


def test_a_remote_phone_that_fails_is_checked_on_its_own_server(start, stack):
    port = stack.enter_context(listener(adb_listing("R1\tunauthorized\n", "device unauthorized")))
    user = start(device=f"adb://127.0.0.1:{port}/R1", wait=False)
    entries = user.until(lambda: user.window.inspector.checks.entries)
    assert [(entry.check.name, entry.check.status) for entry in entries[:2]] == [
        ("Authorisation", "failed"),
        ("adb server", "passed"),
    ]


def test_typed_servers_and_a_damaged_file():
    typed = (" Lab.Example ", "lab.example:5037", "adb://lab.example:5037/", "tcp:lab.example:5037")
    assert {server_address(text).device for text in typed} == {"adb://lab.example:5037"}
    for text in ("", "lab:0", "lab:70000", "two words", "http://lab"):
        with pytest.raises(InvalidInput):
            server_address(text)
    (path := Path(os.environ["TAPDECK_CONFIG_DIR"]) / "phones.json").write_text("{oops")
    with pytest.raises(InvalidInput, match="damaged"):
        remember(Address(kind="agent", device="http://phone.example"))
    assert path.read_text() == "{oops"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in programs are scripts")
def test_a_simulator_starts_with_progress_can_be_cancelled_and_is_stopped_on_leaving(
    start, tmp_path, monkeypatch
):
    mac = pretend_mac(tmp_path, monkeypatch)
    mac.program("xcodebuild", "print('CompileC a.o'); time.sleep(100)")
    user = start(device=None)
    banner, absence = user.window.starting, user.window.phone.absence
    assert is_on(user, "demo")
    user.pick_phone("iPhone 16")
    user.until(lambda: "Compiling" in absence.advice.text())
    user.click(banner.button)
    user.until(lambda: banner.button.text() == "Start")
    user.until(lambda: mac.last_call("xcrun")[3] == "terminate")
    mac.assert_stopped()
    mac.program("xcodebuild", SERVES)
    user.click(banner.button)
    user.until(lambda: user.window.status.system.text().startswith("iOS"))
    assert not banner.isVisible() and "iPhone 16" in user.window.top_bar.picker.text()
    user.pick_phone("Android")
    user.until(lambda: mac.last_call("xcrun")[3] == "terminate")
    mac.assert_stopped()


def test_switching_leaves_the_phone_as_it_was_found_and_coming_straight_back_works(behind_adb, start):
    def is_serving():
        with suppress(NotListening), AdbPhone(AdbServer.from_environment(), serial, 5).tunnel(9008, 5):
            return True
        return False

    behind_adb.faults.plug()
    user, serial = start(device=None), behind_adb.serial
    user.pick_phone("iOS")
    user.until(lambda: not is_on(user, serial))
    user.pick_phone(serial)
    user.until(lambda: is_on(user, serial))
    assert user.see("Dice") and is_serving()
    user.pick_phone("iOS")
    user.until(lambda: not is_serving())
    assert behind_adb.inputs == []
