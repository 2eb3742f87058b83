import zipfile

import pytest
import yaml
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from devices.video.scrcpy import jar
from studio.window.safekeeping import journal_folder
from tests.support.window import opened
from widgets.dialogs.sheet import Sheet


def menu_at(user, element):
    place = user.mirror.place_of(element.box.centre).toPoint()
    user.mirror.contextMenuEvent(QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, place))
    return user.dialog(QMenu)


def choose(user, menu, words):
    actions = [action for each in (menu, *menu.findChildren(QMenu)) for action in each.actions()]
    next(action for action in actions if words in action.text()).trigger()
    menu.close()
    user.finished()


def test_the_menu_adds_checks_and_a_read(start, tmp_path):
    user = start()
    user.do("launch Contacts")
    user.click_phone(user.see("Kate Bell"))
    user.finished()
    number = user.see("(415) 555-0144")
    choose(user, menu_at(user, user.see("mobile")), "Check that “mobile” shows")
    choose(user, menu_at(user, number), "Read")
    choose(user, menu_at(user, number), "Ingrid Aas")
    user.save(tmp_path / "kate.yaml")
    assert yaml.safe_load((tmp_path / "kate.yaml").read_text())["steps"][2:] == [
        {"see": "mobile"},
        {"read": {"from": {"id": "phone_number"}, "into": "phone_number"}},
        {"not_see": "Ingrid Aas"},
    ]


def test_a_password_typed_on_the_mirror_stays_nowhere_and_the_steps_outlive_the_window(stack, tmp_path):
    with opened() as user:
        user.ready().do("launch Shop")
        user.click_phone(user.see("Email"))
        for piece in ("me@", "example.com"):
            QTest.keyClicks(user.mirror, piece)
            user.finished()
        user.click_phone(user.see("Password"))
        user.finished()
        QTest.keyClicks(user.mirror, "hunter22\r")
        user.finished()
        assert user.steps[2:] == [
            "Type “me@example.com” into “Email”",
            "Tap “Password”",
            "Type “${secret.PASSWORD}” into “Password”",
            "Press enter",
        ]
        kept = user.chat.text + user.shelf.log.view.toPlainText()
    files = [path for folder in (tmp_path, journal_folder()) for path in folder.rglob("*") if path.is_file()]
    assert "hunter" not in kept + "".join(path.read_text("latin-1") for path in files)

    with opened() as user:
        user.click(user.offer("Save them as a macro"))
        user.choose_file(tmp_path / "back.yaml")
        user.until(lambda: not any(journal_folder().iterdir()))
    assert "${secret.PASSWORD}" in (tmp_path / "back.yaml").read_text()


@pytest.mark.parametrize("device", ["demo", "demo-ios"])
def test_a_turned_phone_is_touched_in_the_right_place_and_pictured_whole(start, device, tmp_path):
    user = start(device=device)
    user.do("launch Dice")
    user.click(user.window.phone.keys["rotate"])
    user.until(lambda: user.mirror.image.width() > user.mirror.image.height())
    user.click_phone(user.see("Roll d6"))
    user.finished()
    assert user.demo.taps_on("Roll d6") == 1 and user.steps[-1] == "Tap “Roll d6”"
    user.click(user.window.phone.keys["screenshot"])
    user.choose_file(path := tmp_path / "dice.png")
    user.until(path.exists)
    with Image.open(path) as picture:
        assert picture.size == user.phone.frame.screen


def test_a_dropped_app_is_installed_and_another_file_is_refused(start, tmp_path):
    user = start()
    with zipfile.ZipFile(apk := tmp_path / "app.apk", "w") as archive:
        archive.writestr("AndroidManifest.xml", "")
    (notes := tmp_path / "notes.apk").write_text("no app")

    def drop(path):
        (data := QMimeData()).setUrls([QUrl.fromLocalFile(path)])
        held = (
            QPointF(user.mirror.rect().center()),
            Qt.DropAction.CopyAction,
            data,
            Qt.MouseButton.LeftButton,
        )
        for kind in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(user.mirror, kind(*held, Qt.KeyboardModifier.NoModifier))
        user.finished()

    user.click(user.window.inspector.freeze_button)
    user.until(lambda: user.window.phone.is_frozen)
    drop(apk)
    assert user.window.phone.is_frozen and user.demo.inputs == []
    user.click(user.window.frozen.button)
    drop(notes)
    drop(apk)
    assert [input.kind for input in user.demo.inputs] == ["install"]
    assert "Installed app.apk" in user.chat.text and "Installed notes" not in user.chat.text


def test_scrcpy_is_fetched_only_with_consent(start, monkeypatch, tmp_path):
    def download():
        (server := tmp_path / "scrcpy-server-v4.1").write_bytes(b"the demo phone launches any jar")
        monkeypatch.setenv("SCRCPY_SERVER_PATH", str(server))

    monkeypatch.setattr(jar, "download", download)
    user = start()
    status = user.window.status
    user.click(status.better_feed)
    user.click(user.dialog(Sheet).cancel_button)
    user.click(status.better_feed)
    dialog = user.dialog(Sheet)
    assert status.feed.text().startswith("screenrecord") and not list(tmp_path.glob("scrcpy*"))
    QTest.mouseClick(dialog.confirm_button, Qt.MouseButton.LeftButton)
    user.until(lambda: status.feed.text().startswith("scrcpy") and not status.better_feed.isVisible())
