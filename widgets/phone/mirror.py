"""The phone's picture, with a ring on one element. Clicks, drags and the wheel come out as signals."""

import time

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from devices.screen.geometry import Box, Point
from widgets.look.theme import LIGHT, colours

_BEZEL, _CORNER = 6, 20
_LEAST_DRAG, _MOST_SLIP = 24, 8
"""In the widget's pixels. A movement between the two is neither a click nor a swipe."""
_HOLD_SECONDS = 0.6
_WHEEL_NOTCH, _WHEEL_REST_SECONDS = 120, 0.35
_RISKY_RING = "#e58a00"
_ARROWS: dict[int, str] = {
    Qt.Key.Key_Down: "up",
    Qt.Key.Key_Up: "down",
    Qt.Key.Key_Right: "left",
    Qt.Key.Key_Left: "right",
}


class Mirror(QWidget):
    tapped = Signal(object)
    """With a `Point`, in the phone's pixels."""
    held = Signal(object)
    swiped = Signal(str)
    """With the way that the finger moves."""
    room_changed = Signal(QSize)
    """With the largest picture that it can show, in the display's own pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.ringed: Box | None = None
        self._is_risky = False
        self._phone_size = QSize()
        self._press: tuple[QPointF, float] | None = None
        self._wheel_turn, self._wheel_at, self._wheel_spent = QPointF(), 0.0, False
        self.setAccessibleName("Phone screen")
        self.setAccessibleDescription("Click to tap. Drag, scroll or use the arrow keys to swipe.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMinimumSize(160, 240)

    @property
    def room(self) -> QSize:
        return (self.size() - QSize(_BEZEL, _BEZEL) * 2) * self.devicePixelRatioF()

    def show_picture(self, image: QImage, phone_size: QSize) -> None:
        self.image, self._phone_size = image, phone_size
        self.update()

    def ring(self, box: Box | None, is_risky: bool = False) -> None:
        self.ringed, self._is_risky = box, is_risky
        self.update()

    def place_of(self, point: Point) -> QPointF:
        """Where one of the phone's pixels is drawn."""
        glass = self._glass()
        return glass.topLeft() + QPointF(*point) * (glass.width() / self._phone_size.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        glass = self._glass()
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().accent if self.hasFocus() else colours().bezel))
            outer = _CORNER + _BEZEL
            painter.drawRoundedRect(glass.adjusted(-_BEZEL, -_BEZEL, _BEZEL, _BEZEL), outer, outer)
            # As a brush, since a clip would leave the corners jagged.
            picture, zoom = QBrush(self.image), glass.width() / self.image.width()
            picture.setTransform(QTransform.fromTranslate(glass.left(), glass.top()).scale(zoom, zoom))
            face = QPainterPath()
            face.addRoundedRect(glass, _CORNER, _CORNER)
            painter.fillPath(face, picture)
            if self.ringed is not None:
                self._paint_ring(painter, self.ringed, face)

    def _paint_ring(self, painter: QPainter, box: Box, face: QPainterPath) -> None:
        area = QRectF(self.place_of(Point(box.left, box.top)), self.place_of(Point(box.right, box.bottom)))
        ring = QPainterPath()
        ring.addRoundedRect(area.adjusted(-2, -2, 2, 2), 7, 7)
        painter.fillPath(face.subtracted(ring), QColor(10, 10, 40, 28))
        # The white edge keeps the ring visible on an app of any colour.
        painter.strokePath(ring, QPen(QColor("white"), 5))
        painter.strokePath(ring, QPen(QColor(_RISKY_RING if self._is_risky else LIGHT.accent_fill), 3))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.room_changed.emit(self.room)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_glass = not self.image.isNull() and self._glass().contains(event.position())
        is_left = event.button() == Qt.MouseButton.LeftButton
        self._press = (event.position(), time.monotonic()) if on_glass and is_left else None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """A double click out of habit is one tap."""
        self._press = None

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press, self._press = self._press, None
        if press is None:
            return
        start, began = press
        moved = event.position() - start
        if moved.manhattanLength() >= _LEAST_DRAG:
            self.swiped.emit(_direction(moved))
        elif moved.manhattanLength() <= _MOST_SLIP:
            glass = self._glass()
            pixel = (start - glass.topLeft()) * (self._phone_size.width() / glass.width())
            signal = self.held if time.monotonic() - began >= _HOLD_SECONDS else self.tapped
            signal.emit(Point(int(pixel.x()), int(pixel.y())))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """One swipe for each spin of the wheel or stroke on a touchpad, however many events that makes."""
        now = time.monotonic()
        if now - self._wheel_at > _WHEEL_REST_SECONDS:
            self._wheel_turn, self._wheel_spent = QPointF(), False
        self._wheel_at, self._wheel_turn = now, self._wheel_turn + QPointF(event.angleDelta())
        if not self._wheel_spent and self._wheel_turn.manhattanLength() >= _WHEEL_NOTCH:
            self._wheel_spent = True
            self.swiped.emit(_direction(self._wheel_turn))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _ARROWS:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            self.swiped.emit(_ARROWS[event.key()])

    def _glass(self) -> QRectF:
        """On whole pixels of the display, so that a picture made to fit is drawn without blurring."""
        ratio, size = self.devicePixelRatioF(), self.image.size()
        fitted = size.scaled(self.room, Qt.AspectRatioMode.KeepAspectRatio)
        size = size if abs(fitted.height() - size.height()) <= 2 else fitted
        spare = self.size() * ratio - size
        return QRectF(QPointF(spare.width() // 2, spare.height() // 2) / ratio, QSizeF(size) / ratio)


def _direction(movement: QPointF) -> str:
    if abs(movement.x()) > abs(movement.y()):
        return "right" if movement.x() > 0 else "left"
    return "down" if movement.y() > 0 else "up"
