"""A macro's text, with one line marked."""

import re

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QSyntaxHighlighter, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from widgets.look.theme import Tone, colour, colours

_TINTS: tuple[tuple[re.Pattern[str], Tone], ...] = (
    (re.compile(r"\b\w+(?=:(\s|$))"), "accent"),
    (re.compile(r"\$\{[\w.]+\}"), "good"),
    (re.compile(r"^\s*#.*"), "muted"),
)


class SourceView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Macro text")
        self._tints = _Tints(self.document())

    def mark(self, line: int | None) -> None:
        """Lines count from 1."""
        block = self.document().findBlockByNumber((line or 0) - 1)
        if not block.isValid():
            self.setExtraSelections([])
            return
        marked = QTextEdit.ExtraSelection()
        marked.cursor = QTextCursor(block)
        marked.format.setBackground(QColor(colours().accent_soft))
        marked.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([marked])
        self.setTextCursor(marked.cursor)
        self.centerCursor()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            for tints in self.document().findChildren(_Tints):
                tints.rehighlight()
        super().changeEvent(event)


class _Tints(QSyntaxHighlighter):
    def highlightBlock(self, text: str) -> None:
        for pattern, tone in _TINTS:
            for found in pattern.finditer(text):
                self.setFormat(found.start(), len(found[0]), colour(tone))
