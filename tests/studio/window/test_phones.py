import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from studio.window import phones
from tests.support.phones import demo_phone, eventually
from tests.support.scripted_model import in_turn, tap
from widgets.dialogs.unsaved import UnsavedDialog


@pytest.fixture
def attached(stack, monkeypatch):
    """A phone that the window takes for a real one."""
    phone = stack.enter_context(demo_phone("android"))
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(phone.port))
    monkeypatch.setattr(phones, "RETRY_SECONDS", 0.1)
    return phone


def test_with_no_phone_it_opens_on_the_demo_and_says_how_to_attach_one(start):
    picker = start(device=None).window.top_bar.picker
    assert (
        "Demo phone · Android" in picker.text()
        and "No phone is attached" in picker.choices.actions()[0].text()
    )


def test_an_unauthorised_phone_says_what_to_do_and_then_connects(attached, start):
    attached.faults.adb_state = "unauthorized"
    user = start(device=None, wait=False)
    user.until(lambda: "allow" in user.window.phone.absence.advice.text().lower())
    assert "unauthorized" in user.window.top_bar.picker.accessibleName()
    user.say("tap: Dice")
    assert "No phone is connected" in user.chat.error.text()
    attached.faults.adb_state = "device"
    user.ready().do("tap Dice")
    assert attached.front_app == "com.tapdeck.dice"


def test_unplugging_withdraws_the_card_keeps_the_steps_and_recovers(attached, start, tmp_path):
    user = start(in_turn(tap("Dice"), tap("Roll d6")), device=None)
    user.say("roll a die")
    user.click(user.card().run_button)
    assert user.card()
    attached.faults.unplug()
    user.until(user.window.phone.absence.isVisible)
    assert user.chat.card is None and attached.serial in user.chat.text and "Stopped" not in user.chat.text
    assert "connects by itself" in user.window.phone.absence.advice.text()
    attached.faults.plug()
    user.ready().do("tap Roll d6")
    user.save(tmp_path / "roll.yaml")
    assert attached.taps_on("Roll d6") == 1 and "Roll d6" in (tmp_path / "roll.yaml").read_text()


def test_the_tour_never_runs_on_an_attached_phone(attached, start):
    user = start(device=None)
    user.press(Qt.Key.Key_F1)
    user.click(user.until(lambda: user.chat.card).run_button)
    assert user.card() and user.demo.front_app == "com.tapdeck.dice" and attached.inputs == []


def test_switching_phone_asks_about_unsaved_steps(start):
    user = start()
    user.do("tap Dice")
    user.pick_phone("iOS")
    user.click(user.dialog(UnsavedDialog).cancel_button)
    assert user.steps and user.desk.phones.device == "demo"
    user.pick_phone("iOS")
    user.click(user.dialog(UnsavedDialog).discard_button)
    user.until(lambda: user.window.status.system.text().startswith("iOS"))
    assert user.steps == []


def test_closing_saves_if_asked_and_leaves_no_thread_or_server(start, tmp_path):
    before = set(threading.enumerate())
    user = start()
    user.do("tap Dice")
    port = user.demo.port
    user.window.close()
    user.click(user.dialog(UnsavedDialog).confirm_button)
    user.choose_file(tmp_path / "kept.yaml")
    user.until(user.studio.closed.done)
    assert (tmp_path / "kept.yaml").exists()
    with suppress(AssertionError):
        user.until(lambda: set(threading.enumerate()) <= before, 15)
    assert [thread.name for thread in set(threading.enumerate()) - before] == []
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", port))


def test_an_interrupt_writes_unsaved_steps_to_a_file(start, tmp_path, capsys):
    user = start()
    user.do("tap Dice")
    user.studio.interrupt()
    user.until(user.studio.closed.done)
    [rescued] = tmp_path.glob("unsaved-steps-*.yaml")
    assert rescued.name in capsys.readouterr().err and "dice" in rescued.read_text().lower()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process.")
def test_the_program_exits_cleanly_on_ctrl_c(tmp_path):
    code = "from studio.window.app import run_window; raise SystemExit(run_window('demo', ''))"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    program = subprocess.Popen(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, stderr=subprocess.PIPE
    )
    try:
        eventually((Path(os.environ["TAPDECK_CONFIG_DIR"]) / "settings.json").exists, 60)
        program.send_signal(signal.SIGINT)
        errors = program.communicate(timeout=60)[1].decode()
    finally:
        program.kill()
    assert program.returncode == 0 and "Traceback" not in errors
