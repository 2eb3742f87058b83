import pytest
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QImage, QWheelEvent
from PySide6.QtTest import QTest

from devices.screen.geometry import Box, Point
from widgets.phone.mirror import Mirror

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def mirror(shown):
    view = shown(Mirror(), (500, 612))
    picture = QImage(270, 600, QImage.Format.Format_RGB32)
    picture.fill(Qt.GlobalColor.white)
    view.show_picture(picture, QSize(1080, 2400))
    view.gestures = []
    for signal in (view.tapped, view.held, view.swiped):
        signal.connect(view.gestures.append)
    return view


def test_a_click_gives_the_phones_own_pixel(mirror):
    QTest.mouseClick(mirror, LEFT, pos=QPoint(115 + 27, 6 + 300))
    assert mirror.gestures == [Point(108, 1200)]


def test_clicks_beside_the_picture_or_with_another_button_do_nothing(mirror):
    QTest.mouseClick(mirror, LEFT, pos=QPoint(50, 300))
    QTest.mouseClick(mirror, Qt.MouseButton.RightButton, pos=QPoint(250, 300))
    assert mirror.gestures == []


def test_a_double_click_is_one_tap(mirror):
    QTest.mouseDClick(mirror.windowHandle(), LEFT, pos=QPoint(250, 300))
    assert len(mirror.gestures) == 1


@pytest.mark.parametrize(
    ("moved", "gestures"), [((0, -90), ["up"]), ((5, 90), ["down"]), ((-60, 9), ["left"]), ((0, 15), [])]
)
def test_a_drag_swipes_and_a_slip_does_nothing(mirror, moved, gestures):
    QTest.mousePress(mirror, LEFT, pos=QPoint(250, 300))
    QTest.mouseRelease(mirror, LEFT, pos=QPoint(250, 300) + QPoint(*moved))
    assert mirror.gestures == gestures


def test_one_spin_of_the_wheel_is_one_swipe(mirror):
    at, phase = QPointF(250, 300), Qt.ScrollPhase.NoScrollPhase
    for _ in range(20):
        turn = QWheelEvent(at, at, QPoint(), QPoint(0, -40), Qt.MouseButton.NoButton, NO_KEY, phase, False)
        mirror.wheelEvent(turn)
    assert mirror.gestures == ["up"]


def test_the_ring_is_drawn_around_its_box(mirror):
    mirror.ring(Box(200, 800, 800, 1000))
    drawn = mirror.grab().toImage()
    edge = drawn.pixelColor(mirror.place_of(Point(500, 800)).toPoint() - QPoint(0, 2))
    assert edge.blue() > 200 > edge.red()
    assert drawn.pixelColor(mirror.place_of(Point(500, 900)).toPoint()).name() == "#ffffff"
