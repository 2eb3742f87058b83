import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QGuiApplication, QImage, QInputMethodEvent, QWheelEvent
from PySide6.QtTest import QTest

from devices.screen.geometry import Box, Point
from widgets.phone.mirror import Mirror

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def mirror(shown):
    view = shown(Mirror(), (500, 612))
    picture = QImage(270, 600, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.white)
    view.show_picture(picture, QSize(1080, 2400))
    view.told = []
    names = "finger_down finger_moved finger_up finger_lost wheel_turned key_pressed typed hovered picked"
    for name in names.split():
        getattr(view, name).connect(lambda *what, name=name: view.told.append((name, *what)))
    return view


@pytest.mark.parametrize(
    ("picture", "phone", "place", "pixel"),
    [
        ((270, 600), (1080, 2400), (115 + 27, 6 + 300), (108, 1200)),
        ((488, 220), (2400, 1080), (6 + 122, 196 + 55), (600, 270)),
        ((90, 200), (720, 1600), (115 + 27, 6 + 300), (72, 800)),
    ],
)
def test_a_click_gives_the_phones_own_pixel(mirror, picture, phone, place, pixel):
    mirror.show_picture(QImage(*picture, QImage.Format.Format_RGB32), QSize(*phone))
    QTest.mouseClick(mirror, LEFT, pos=QPoint(*place))
    assert mirror.told == [("finger_down", pixel), ("finger_up", pixel)]


def test_clicks_beside_the_picture_or_with_the_right_button_touch_nothing(mirror):
    QTest.mouseClick(mirror, LEFT, pos=QPoint(50, 300))
    QTest.mouseClick(mirror, Qt.MouseButton.RightButton, pos=QPoint(250, 300))
    assert mirror.told == []


def test_a_finger_is_followed_and_let_go_if_the_mirror_goes_away(mirror):
    QTest.mousePress(mirror, LEFT, pos=QPoint(250, 306))
    QTest.mouseMove(mirror, QPoint(250, 156))
    mirror.hide()
    QTest.mouseRelease(mirror, LEFT, pos=QPoint(250, 156))
    assert mirror.told == [("finger_down", (540, 1200)), ("finger_moved", (540, 600)), ("finger_lost",)]


def test_keys_an_input_method_and_the_clipboard_all_type(mirror):
    QGuiApplication.clipboard().setText("pasted 🙂")
    QTest.keyClicks(mirror, "a")
    mirror.inputMethodEvent(QInputMethodEvent("ni", []))
    (commit := QInputMethodEvent()).setCommitString("你")
    mirror.inputMethodEvent(commit)
    for key, modifier in ((Qt.Key.Key_V, CONTROL), (Qt.Key.Key_B, CONTROL), (Qt.Key.Key_Tab, NO_KEY)):
        QTest.keyClick(mirror, key, modifier)
    assert mirror.told == [("typed", "a"), ("typed", "你"), ("typed", "pasted 🙂"), ("key_pressed", "tab")]


def test_inspecting_picks_and_sends_nothing(mirror):
    at, phase = QPointF(250, 306), Qt.ScrollPhase.NoScrollPhase
    turn = QWheelEvent(at, at, QPoint(), QPoint(0, -60), Qt.MouseButton.NoButton, NO_KEY, phase, False)
    mirror.wheelEvent(turn)
    QTest.mouseClick(mirror, LEFT, CONTROL, at.toPoint())
    mirror.is_inspecting = True
    mirror.wheelEvent(turn)
    QTest.keyClicks(mirror, "a")
    QTest.mouseClick(mirror, LEFT, pos=at.toPoint())
    assert mirror.told == [("wheel_turned", (540, 1200), 0, -0.5), *[("picked", (540, 1200))] * 2]


def test_the_ring_is_drawn_around_its_box(mirror):
    mirror.ring(Box(200, 800, 800, 1000))
    drawn = mirror.grab().toImage()
    edge = drawn.pixelColor(mirror.place_of(Point(500, 800)).toPoint() - QPoint(0, 2))
    assert edge.blue() > 200 > edge.red()
    assert drawn.pixelColor(mirror.place_of(Point(500, 900)).toPoint()).name() == "#ffffff"
