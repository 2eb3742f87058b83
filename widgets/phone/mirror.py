"""The phone's picture, worked with a mouse and a keyboard. Points are in the phone's pixels."""

from typing import Any

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QWheelEvent,
)

from devices.screen.geometry import Point
from widgets.phone.glass import Glass

_WHEEL_NOTCH = 120
_CONTROL = Qt.KeyboardModifier.ControlModifier
_KEYS: dict[int, str] = {
    Qt.Key.Key_Return: "enter",
    Qt.Key.Key_Enter: "enter",
    Qt.Key.Key_Backspace: "delete",
    Qt.Key.Key_Delete: "forward_delete",
    Qt.Key.Key_Tab: "tab",
    Qt.Key.Key_Left: "left",
    Qt.Key.Key_Right: "right",
    Qt.Key.Key_Up: "up",
    Qt.Key.Key_Down: "down",
    Qt.Key.Key_Home: "line_start",
    Qt.Key.Key_End: "line_end",
}
_PAGES: dict[int, int] = {Qt.Key.Key_PageUp: 6, Qt.Key.Key_PageDown: -6}
"""In notches of the wheel."""
_BUTTONS = {Qt.MouseButton.BackButton: "back", Qt.MouseButton.MiddleButton: "home"}


class Mirror(Glass):
    finger_down = Signal(object)
    finger_moved = Signal(object)
    finger_up = Signal(object)
    finger_lost = Signal()
    """The button's release will never come."""
    wheel_turned = Signal(object, float, float)
    """With the notches to the right and upwards."""
    key_pressed = Signal(str)
    typed = Signal(object)
    """With text from keys, an input method or the clipboard."""
    menu_wanted = Signal(object, QPoint)
    """With the point, and where on the display the menu goes."""
    hovered = Signal(object)
    """While inspecting: with the `Point` under the mouse, or None once it has left."""
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.is_inspecting = False
        """Nothing then comes out but hovers, picks and the menu."""
        self._is_hovering = self._is_touching = False
        self.setAccessibleName("Phone screen")
        self.setAccessibleDescription("Keys go to the phone. Page Up and Page Down scroll. Shift+Tab leaves.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)
        self.setMouseTracking(True)

    def paste(self) -> None:
        self._type(QGuiApplication.clipboard().text())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.is_on_picture(event.position()):
            return
        point, is_left = self.pixel_at(event.position()), event.button() == Qt.MouseButton.LeftButton
        if self._inspects(event):
            if is_left:
                self.picked.emit(point)
        elif is_left:
            self._is_touching = True
            self.finger_down.emit(point)
        elif event.button() in _BUTTONS:
            self.key_pressed.emit(_BUTTONS[event.button()])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_touching:
            self.finger_moved.emit(self.pixel_at(event.position()))
            return
        inspects = self._inspects(event)
        self.setCursor(Qt.CursorShape.CrossCursor if inspects else Qt.CursorShape.ArrowCursor)
        is_over = inspects and self.is_on_picture(event.position())
        self._hover(self.pixel_at(event.position()) if is_over else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_touching and event.button() == Qt.MouseButton.LeftButton:
            self._is_touching = False
            self.finger_up.emit(self.pixel_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def focusOutEvent(self, event: QEvent) -> None:
        super().focusOutEvent(event)
        self._lose_finger()

    def hideEvent(self, event: QEvent) -> None:
        self._lose_finger()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = QPointF(event.angleDelta()) / _WHEEL_NOTCH
        if self.is_on_picture(event.position()) and not (self.is_inspecting or turn.isNull()):
            self.wheel_turned.emit(self.pixel_at(event.position()), -turn.x(), turn.y())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.is_on_picture(QPointF(event.pos())) and not self._is_touching:
            self.menu_wanted.emit(self.pixel_at(QPointF(event.pos())), event.globalPos())

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab is the phone's, and Shift+Tab the way out."""
        return (self.is_inspecting or not next) and super().focusNextPrevChild(next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, modifiers = event.key(), event.modifiers()
        # Windows tells AltGr as Ctrl with Alt.
        is_command = bool(modifiers & _CONTROL) and not modifiers & Qt.KeyboardModifier.AltModifier
        if self.is_inspecting:
            super().keyPressEvent(event)
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.key_pressed.emit("select_all")
        elif key in _PAGES:
            self.wheel_turned.emit(self.pixel_at(QPointF(self.rect().center())), 0, _PAGES[key])
        elif key in _KEYS:
            # An Enter that is held down must not send a form twice.
            if not (event.isAutoRepeat() and _KEYS[key] == "enter"):
                self.key_pressed.emit(_KEYS[key])
        elif event.text() and event.text()[0] >= " " and not is_command:
            self._type(event.text())
        else:
            super().keyPressEvent(event)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self._type(event.commitString())

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> Any:
        if query == Qt.InputMethodQuery.ImCursorRectangle:
            return QRect(self.rect().center(), self.rect().center())
        return super().inputMethodQuery(query)

    def _type(self, text: str) -> None:
        if text and not self.is_inspecting:
            self.typed.emit(text)

    def _lose_finger(self) -> None:
        if self._is_touching:
            self._is_touching = False
            self.finger_lost.emit()

    def _hover(self, point: Point | None) -> None:
        if point is not None or self._is_hovering:
            self._is_hovering = point is not None
            self.hovered.emit(point)

    def _inspects(self, event: QMouseEvent) -> bool:
        return self.is_inspecting or bool(event.modifiers() & _CONTROL)
