"""The screen's outline as a list to pick a target from."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from devices.screen.outline import Item
from widgets.look.parts import is_enter, plain_tip
from widgets.look.theme import colour


class ElementList(QListWidget):
    chosen = Signal(object)
    """With the selected `Item`, or None."""
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Item] = []
        self.setAccessibleName("Elements to pick from")
        self.setAccessibleDescription("Enter makes the selected element the target.")
        self.setUniformItemSizes(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.currentRowChanged.connect(lambda _: self.chosen.emit(self.selected))
        self.itemDoubleClicked.connect(lambda _: self.picked.emit(self.selected))

    @property
    def selected(self) -> Item | None:
        return self.lines[row] if (row := self.currentRow()) >= 0 else None

    def show_lines(self, lines: list[Item]) -> None:
        """The selection stays only on a line that reads as it did, in the place that it had."""
        row, was, scroll = self.currentRow(), self.selected, self.verticalScrollBar().value()
        depths: dict[Item | None, int] = {None: -1}
        with QSignalBlocker(self):
            self.clear()
            self.lines = lines
            for item in lines:
                depths[item] = depths[item.parent] + 1
                name = item.label or item.element.id
                words = name if item.role == "text" else " · ".join(filter(None, (name, item.role)))
                entry = QListWidgetItem("   " * depths[item] + words, self)
                entry.setSizeHint(QSize(1, self.fontMetrics().height() + 10))
                entry.setForeground(colour("text" if item.element.is_control else "muted"))
                entry.setToolTip(plain_tip(item.line))
            if was is not None and row < len(lines) and lines[row].line == was.line:
                self.setCurrentRow(row)
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scroll)
        self.chosen.emit(self.selected)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not is_enter(event):
            super().keyPressEvent(event)
        elif self.selected is not None:
            self.picked.emit(self.selected)
