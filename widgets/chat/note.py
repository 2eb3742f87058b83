"""A word from the studio itself, with buttons for what to do next."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFrame

from widgets.look.parts import STRETCH, Button, Glyph, Paragraph, column, row
from widgets.look.theme import Tone

Offers = Mapping[str, Callable[[], object]]


class Note(QFrame):
    def __init__(self, glyph: str, title: str, text: str, offers: Offers, tone: Tone = "accent") -> None:
        super().__init__()
        self.setProperty("kind", "note")
        self.setAccessibleName(title)
        self.buttons = {name: Button(name) for name in offers}
        for name, button in self.buttons.items():
            button.clicked.connect(lambda _=False, offer=offers[name]: offer())
        body = column(Paragraph(title, "strong"), gap=6)
        if text:
            body.addWidget(Paragraph(text, "muted"))
        if offers:
            body.addLayout(row(*self.buttons.values(), STRETCH, gap=6))
        layout = row(column(Glyph(glyph, tone), STRETCH), body, gap=10, margin=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)
