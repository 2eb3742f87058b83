"""The phone picker, the transport buttons, the approval mode and the way to the settings."""

from dataclasses import dataclass

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QButtonGroup, QMenu, QWidget

from widgets.look.parts import STRETCH, Button, frame, icon, row

_WIDEST_NAME = 260


@dataclass(frozen=True)
class PhoneChoice:
    device: str
    name: str
    is_android: bool
    is_demo: bool = False


class PhonePicker(Button):
    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__("Phone", kind="picker", tip="Choose a phone (Ctrl+P)")
        self.choices = QMenu(self)
        # With `setMenu`, Qt would nest the event loop and ignore the style sheet's padding.
        self.clicked.connect(lambda: self.choices.popup(self.mapToGlobal(self.rect().bottomLeft())))
        self.setMinimumWidth(190)
        self._shown: tuple[list[PhoneChoice], str | None] | None = None

    def show_phones(self, phones: list[PhoneChoice], current: str | None) -> None:
        if self._shown == (phones, current):
            return
        self._shown = (phones, current)
        self.choices.clear()
        attached = [phone for phone in phones if not phone.is_demo]
        if not attached:
            self.choices.addAction("No phone is attached: plug one in, with USB debugging on").setEnabled(
                False
            )
        for group in (attached, [phone for phone in phones if phone.is_demo]):
            for phone in group:
                self._offer(phone, phone.device == current)
            self.choices.addSeparator()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            icon("device-mobile", "accent").paint(painter, QRect(9, self.height() // 2 - 9, 18, 18))
            icon("caret-down", "muted").paint(
                painter, QRect(self.width() - 23, self.height() // 2 - 6, 13, 13)
            )

    def _offer(self, phone: PhoneChoice, is_current: bool) -> None:
        # A lone ampersand would mark a shortcut.
        name = phone.name.replace("&", "&&")
        logo = icon("android-logo" if phone.is_android else "apple-logo", "muted")
        action = self.choices.addAction(icon("check-bold", "accent") if is_current else logo, name)
        action.triggered.connect(lambda: self.picked.emit(phone.device))
        if is_current:
            self.setText(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME))
            self.setAccessibleName(f"Phone: {phone.name}")


class TopBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picker = PhonePicker()
        self.play_button = Button("Play", "play", "quiet", "Play the selected macro, or run the rest (F5)")
        self.step_button = Button("Step", "skip-forward", "quiet", "Step through the selected macro (F10)")
        self.stop_button = Button("Stop", "stop", "quiet", "Stop everything (Esc)")
        self.ask_button = Button("Step through", kind="segment", tip="The model asks before each step")
        self.auto_button = Button("Auto-run", kind="segment", tip="The model asks only before a risky step")
        modes = QButtonGroup(self)
        for button in (self.ask_button, self.auto_button):
            button.setCheckable(True)
            modes.addButton(button)
        self.ask_button.setChecked(True)
        self.tour_button = Button("", "question", "quiet", "Take the tour (F1)")
        self.settings_button = Button("", "gear-six", "quiet", "Settings (Ctrl+,)")
        transport = row(self.play_button, self.step_button, self.stop_button, gap=0)
        segments = frame("segments", row(self.ask_button, self.auto_button, gap=0, margin=2))
        corner = row(self.tour_button, self.settings_button, gap=0)
        self.setLayout(row(self.picker, transport, STRETCH, segments, corner, gap=12))
