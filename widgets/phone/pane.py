"""The mirror with the phone's keys below it, or the reason why there is no picture."""

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QStackedWidget, QWidget

from widgets.look.parts import STRETCH, Button, EmptyState, Paragraph, column, frame, row
from widgets.phone.mirror import Mirror

_KEYS = {"back": "caret-left", "home": "circle", "recents": "square"}
_TOAST_MILLISECONDS = 4000


class PhonePane(QWidget):
    pressed = Signal(str)
    demo_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mirror = Mirror()
        self.demo_button = Button("Use the demo phone")
        self.demo_button.clicked.connect(self.demo_wanted)
        self.absence = EmptyState("device-mobile", "", "", self.demo_button)
        self._pages = QStackedWidget()
        self._pages.addWidget(frame("panel", column(self.absence, margin=8)))
        self._pages.addWidget(self.mirror)
        self.keys = {key: Button("", glyph, "quiet", key.capitalize()) for key, glyph in _KEYS.items()}
        for key, button in self.keys.items():
            button.clicked.connect(lambda _=False, key=key: self.pressed.emit(key))
        self.setLayout(column(self._pages, row(STRETCH, *self.keys.values(), STRETCH, gap=20), gap=4))

        self.toast = Paragraph(kind="toast")
        self.toast.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.toast.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.mirror.setLayout(column(STRETCH, self.toast, margin=36))
        self.toast.hide()
        self._toast_timer = QTimer(self, singleShot=True, interval=_TOAST_MILLISECONDS)
        self._toast_timer.timeout.connect(self.toast.hide)
        self.show_absence("Looking for phones…", "")

    def show_picture(self, image: QImage, phone_size: QSize) -> None:
        self.mirror.show_picture(image, phone_size)
        self._pages.setCurrentWidget(self.mirror)

    def show_absence(self, title: str, advice: str, offer_demo: bool = False) -> None:
        self.absence.title.setText(title)
        self.absence.advice.setText(advice)
        self.demo_button.setVisible(offer_demo)
        self._pages.setCurrentIndex(0)

    def offer_keys(self, keys: set[str]) -> None:
        for key, button in self.keys.items():
            button.setVisible(key in keys)

    def flash(self, sentence: str) -> None:
        self.toast.say(sentence)
        self._toast_timer.start()
