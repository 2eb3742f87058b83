"""Asks what to do with steps that are about to be lost."""

from PySide6.QtWidgets import QWidget

from widgets.dialogs.sheet import Sheet
from widgets.look.parts import Button


class UnsavedDialog(Sheet):
    DISCARD = 2

    def __init__(self, parent: QWidget, count: int) -> None:
        steps = "One step is" if count == 1 else f"{count} steps are"
        super().__init__(parent, "Save your steps?", f"{steps} not in a macro yet.", "Save as macro…")
        self.discard_button = Button("Discard")
        self.discard_button.clicked.connect(lambda: self.done(self.DISCARD))
        self.buttons.insertWidget(0, self.discard_button)
        self.confirm_button.clicked.connect(self.accept)
        self.confirm_button.setFocus()
