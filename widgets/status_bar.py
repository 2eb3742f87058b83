"""One line of facts about the phone and the model."""

from PySide6.QtWidgets import QWidget

from widgets.look.parts import STRETCH, Label, row


class StatusBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.system, self.feed, self.tree, self.model, self.tokens = (Label(kind="caption") for _ in range(5))
        self.tokens.setText("0 tokens")
        self.setLayout(
            row(self.system, self.feed, self.tree, STRETCH, self.model, self.tokens, gap=18, margin=2)
        )
