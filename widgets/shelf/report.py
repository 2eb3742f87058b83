"""A bug report, with its pictures beside the text."""

from collections.abc import Mapping

from PySide6.QtCore import QRect, QSize, Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QPainter,
    QPaintEvent,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextTable,
)
from PySide6.QtWidgets import QTextBrowser, QWidget

from widgets.look.parts import row
from widgets.look.theme import colour, colours

_MARKDOWN = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML
_GAP = 8


class ReportView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.page, self.gallery = _Page(), _Gallery()
        layout = row(self.page, self.gallery)
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)

    def show_report(self, markdown: str, pictures: Mapping[str, QImage]) -> None:
        """`pictures` are by caption."""
        self.page.show_markdown(markdown)
        self.gallery.pictures = pictures
        self.gallery.setVisible(bool(pictures))
        self.gallery.update()


class _Page(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Bug report")
        self.document().setIndentWidth(24)

    def show_markdown(self, markdown: str) -> None:
        self.document().setMarkdown(markdown, _MARKDOWN)
        self._restyle_blocks()
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                _restyle_table(table)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def loadResource(self, type: int, name: QUrl | str) -> QImage:
        """No file is read on a report's word."""
        return QImage(1, 1, QImage.Format.Format_Alpha8)

    def _restyle_blocks(self) -> None:
        """Markdown's own sizes are meant for a whole page."""
        block = self.document().begin()
        while block.isValid():
            cursor, shape = QTextCursor(block), block.blockFormat()
            shape.setNonBreakableLines(False)
            if level := shape.headingLevel():
                shape.setTopMargin(0 if level == 1 else 12)
                shape.setBottomMargin(6)
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                style = cursor.charFormat()
                style.setProperty(QTextFormat.Property.FontSizeAdjustment, int(level == 1))
                cursor.setCharFormat(style)
            cursor.setBlockFormat(shape)
            block = block.next()


def _restyle_table(table: QTextTable) -> None:
    if not table.cellAt(0, 0).firstCursorPosition().block().text():
        table.removeRows(0, 1)
    shape = table.format()
    shape.setBorder(0)
    shape.setBorderCollapse(False)
    shape.setCellSpacing(0)
    shape.setCellPadding(2)
    shape.setHeaderRowCount(0)
    shape.setTopMargin(8)
    table.setFormat(shape)
    for number in range(table.rows()):
        name = table.cellAt(number, 0)
        padded = name.format().toTableCellFormat()
        padded.setRightPadding(14)
        name.setFormat(padded)


class _Gallery(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.pictures: Mapping[str, QImage] = {}
        self.setAccessibleName("The screen before and after")

    def paintEvent(self, event: QPaintEvent) -> None:
        line, width = self.fontMetrics().height() + _GAP, self.width() // max(1, len(self.pictures))
        with QPainter(self) as painter:
            for place, (caption, picture) in enumerate(self.pictures.items()):
                room = QSize(width - _GAP, self.height() - line - _GAP)
                size = picture.size().scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
                area = QRect(place * width + (width - size.width()) // 2, line, size.width(), size.height())
                pixels = size * self.devicePixelRatioF()
                painter.drawImage(
                    area, picture.scaled(pixels, mode=Qt.TransformationMode.SmoothTransformation)
                )
                painter.setPen(QColor(colours().border))
                painter.drawRect(area)
                painter.setPen(colour("muted"))
                painter.drawText(QRect(place * width, 0, width, line), Qt.AlignmentFlag.AlignCenter, caption)
