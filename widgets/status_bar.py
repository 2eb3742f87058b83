"""One line of facts about the phone and the model."""

from PySide6.QtWidgets import QWidget

from widgets.look.parts import STRETCH, Button, Label, plain_tip, row


class StatusBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.system, self.feed, self.tree, self.model, self.tokens = (Label(kind="caption") for _ in range(5))
        self.tokens.setText("0 tokens")
        self.better_feed = Button("Get faster video…", kind="link", tip="Use scrcpy's server for the mirror")
        self.better_feed.hide()
        facts = (self.system, self.feed, self.tree, self.better_feed, STRETCH, self.model, self.tokens)
        self.setLayout(row(*facts, gap=18, margin=2))

    def show_feed(self, name: str, rate: int, reasons: list[str]) -> None:
        """`reasons` tell why no better feed is in use."""
        self.feed.setText(name and f"{name} · {f'{rate} fps' if rate else 'still'}")
        self.feed.setToolTip(plain_tip("\n".join(reasons)) if reasons else "")
        # Or its neighbours would jump with every digit.
        self.feed.setMinimumWidth(self.feed.fontMetrics().horizontalAdvance(name and f"{name} · 000 fps"))
