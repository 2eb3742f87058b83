"""One macro's text, with the history that undo and redo go through."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtWidgets import QPlainTextDocumentLayout

from widgets.editor.tints import MACRO, Tints, units


class MacroText(QTextDocument):
    def __init__(self, text: str, parent: QObject) -> None:
        super().__init__(parent)
        self.setDocumentLayout(QPlainTextDocumentLayout(self))
        self.setPlainText(text)
        self.tints = Tints(self, MACRO)

    @property
    def text(self) -> str:
        """`toPlainText` would turn a non-breaking space in a label into a plain one."""
        return self.toRawText().replace("\u2029", "\n")

    def become(self, new: str) -> None:
        """One step of the history, which touches only what differs, so the caret and scroll stay."""
        old = self.text
        head = _shared(old, new)
        tail = _shared(old[head:][::-1], new[head:][::-1])
        cursor = QTextCursor(self)
        cursor.setPosition(units(old[:head]))
        cursor.setPosition(units(old[: len(old) - tail]), QTextCursor.MoveMode.KeepAnchor)
        cursor.beginEditBlock()
        cursor.insertText(new[head : len(new) - tail])
        cursor.endEditBlock()


def _shared(one: str, other: str) -> int:
    """How many characters they start with alike."""
    differing = (place for place, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))
