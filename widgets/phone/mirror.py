"""The phone's picture, with a ring on one element. Clicks, drags and the wheel come out as signals."""

import time

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QWheelEvent,
)

from devices.screen.geometry import Point
from widgets.phone.glass import Glass

_LEAST_DRAG, _MOST_SLIP = 24, 8
"""In the widget's pixels. A movement between the two is neither a click nor a swipe."""
_HOLD_SECONDS = 0.6
_WHEEL_NOTCH, _WHEEL_REST_SECONDS = 120, 0.35
_ARROWS: dict[int, str] = {
    Qt.Key.Key_Down: "up",
    Qt.Key.Key_Up: "down",
    Qt.Key.Key_Right: "left",
    Qt.Key.Key_Left: "right",
}


class Mirror(Glass):
    tapped = Signal(object)
    """With a `Point`, in the phone's pixels."""
    held = Signal(object)
    swiped = Signal(str)
    """With the way that the finger moves."""
    hovered = Signal(object)
    """While inspecting: with the `Point` under the mouse, or None once it has left."""
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.is_inspecting = False
        self._is_hovering = False
        self.setMouseTracking(True)
        self._press: tuple[QPointF, float] | None = None
        self._wheel_turn, self._wheel_at, self._wheel_spent = QPointF(), 0.0, False
        self.setAccessibleName("Phone screen")
        self.setAccessibleDescription("Click to tap. Drag, scroll or use the arrow keys to swipe.")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_over = self._inspects(event) and self.is_on_picture(event.position())
        self._hover(self.pixel_at(event.position()) if is_over else None)

    def leaveEvent(self, event: object) -> None:
        self._hover(None)

    def _hover(self, point: Point | None) -> None:
        if point is not None or self._is_hovering:
            self._is_hovering = point is not None
            self.hovered.emit(point)

    def _inspects(self, event: QMouseEvent) -> bool:
        return self.is_inspecting or bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        on_glass = self.is_on_picture(event.position())
        is_left = event.button() == Qt.MouseButton.LeftButton
        if on_glass and is_left and self._inspects(event):
            self.picked.emit(self.pixel_at(event.position()))
            return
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
            signal = self.held if time.monotonic() - began >= _HOLD_SECONDS else self.tapped
            signal.emit(self.pixel_at(start))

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


def _direction(movement: QPointF) -> str:
    if abs(movement.x()) > abs(movement.y()):
        return "right" if movement.x() > 0 else "left"
    return "down" if movement.y() > 0 else "up"
