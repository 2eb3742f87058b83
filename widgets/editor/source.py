"""A macro's editable text, with line numbers, breakpoints, and its marked lines."""

import re
from dataclasses import dataclass, field

from PySide6.QtCore import QEvent, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from widgets.editor.text import MacroText
from widgets.editor.tints import Tints
from widgets.look.parts import is_enter
from widgets.look.theme import Tone, colour, colours

_DOT = 9


@dataclass(frozen=True)
class Marks:
    """Lines count from 1."""

    selected: range = range(0)
    current: range = range(0)
    current_tone: Tone = "warning"
    problem: int | None = None
    breakpoints: frozenset[int] = field(default_factory=frozenset)


class SourceView(QPlainTextEdit):
    margin_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Macro text")
        self.setLineWrapMode(self.LineWrapMode.NoWrap)
        self.marks = Marks()
        self._margin = _Margin(self)
        self.updateRequest.connect(lambda *_: self._margin.update())
        self.blockCountChanged.connect(lambda _: self._fit_margin())

    @property
    def line(self) -> int:
        return self.textCursor().blockNumber() + 1

    def show_text(self, text: MacroText) -> None:
        self.ensurePolished()
        text.setDefaultFont(self.font())
        self.setDocument(text)
        text.tints.rehighlight()
        self._fit_margin()

    def go_to(self, line: int) -> None:
        if (block := self.document().findBlockByNumber(line - 1)).isValid():
            self.setTextCursor(QTextCursor(block))

    def mark(self, marks: Marks) -> None:
        self.marks, selections = marks, []
        problem = range(marks.problem, marks.problem + 1) if marks.problem else range(0)
        for lines, shade in (
            (range(0) if marks.selected == marks.current else marks.selected, QColor(colours().accent_soft)),
            (marks.current, wash(marks.current_tone)),
            (problem, wash("bad")),
        ):
            for line in lines:
                if (block := self.document().findBlockByNumber(line - 1)).isValid():
                    selections.append(marked := QTextEdit.ExtraSelection())
                    marked.cursor = QTextCursor(block)
                    marked.format.setBackground(shade)
                    marked.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections(selections)
        self._margin.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not is_enter(event) or self.isReadOnly():
            super().keyPressEvent(event)
            return
        cursor = self.textCursor()
        indent = re.match(" *", cursor.block().text()[: cursor.positionInBlock()])
        self.insertPlainText("\n" + (indent[0] if indent else ""))
        self.ensureCursorVisible()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_margin()
        if event.size().height() < event.oldSize().height():
            self.ensureCursorVisible()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and hasattr(self, "_margin"):
            for tints in self.document().findChildren(Tints):
                tints.rehighlight()
            self.mark(self.marks)

    def paint_margin(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        block, marks = self.firstVisibleBlock(), self.marks
        while block.isValid():
            box = self.blockBoundingGeometry(block).translated(self.contentOffset()).toRect()
            if box.top() > self.height():
                return
            line = block.blockNumber() + 1
            place = QRect(0, box.top(), self._margin.width() - 6, self.fontMetrics().height())
            if line in marks.breakpoints:
                paint_breakpoint(painter, QPoint(4 + _DOT // 2, place.center().y() + 1))
            painter.setPen(colour("bad" if line == marks.problem else "muted"))
            painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(line))
            block = block.next()

    def _fit_margin(self) -> None:
        width = self.fontMetrics().horizontalAdvance("0" * max(2, len(str(self.blockCount())))) + _DOT + 14
        self.setViewportMargins(width, 0, 0, 0)
        inside = self.contentsRect()
        self._margin.setGeometry(inside.left(), inside.top(), width, self.viewport().height())


class _Margin(QWidget):
    def __init__(self, view: SourceView) -> None:
        super().__init__(view)
        self._view = view
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._view.paint_margin(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        cursor = self._view.cursorForPosition(QPoint(0, round(event.position().y())))
        self._view.margin_clicked.emit(cursor.blockNumber() + 1)


def wash(tone: Tone) -> QColor:
    """A tone that is faint enough to lie behind text."""
    shade = colour(tone)
    shade.setAlpha(44)
    return shade


def paint_breakpoint(painter: QPainter, centre: QPoint) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("bad"))
    painter.drawEllipse(centre, _DOT // 2, _DOT // 2)
