"""A screen's outline as a tree that keeps its selection, folds and scroll from one capture to the next."""

from collections import Counter

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTreeWidget, QTreeWidgetItem

from devices.screen.outline import Item
from devices.screen.text import fold, one_line
from widgets.look.parts import icon, is_enter, plain_tip
from widgets.look.theme import Tone, colour, colours
from widgets.look.tiles import Index

Identity = tuple[str, str, str, int]
_PLACE = Qt.ItemDataRole.UserRole


class OutlineTree(QTreeWidget):
    chosen = Signal(object)
    """With the selected `Item`, or None; also when a new capture brings a new copy of it."""
    tap_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Item] = []
        self._rows: dict[Identity, QTreeWidgetItem] = {}
        self._query = ""
        self.setAccessibleName("Screen elements")
        self.setAccessibleDescription("Enter taps the selected element.")
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setItemDelegate(_LinePainter(self))
        self.itemSelectionChanged.connect(lambda: self.chosen.emit(self.selected))

    @property
    def selected(self) -> Item | None:
        return next((self.lines[row.data(0, _PLACE)] for row in self.selectedItems()), None)

    @property
    def matches(self) -> int:
        return sum(map(self._is_match, self.lines))

    def show_lines(self, lines: list[Item]) -> None:
        selected = next((key for key, row in self._rows.items() if row.isSelected()), None)
        folded = {key for key, row in self._rows.items() if row.childCount() and not row.isExpanded()}
        scroll = self.verticalScrollBar().value()
        with QSignalBlocker(self):
            self.clear()
            self._build(lines)
            self.expandAll()
            for key in folded & self._rows.keys():
                self._rows[key].setExpanded(False)
            self.search(self._query)
            if selected in self._rows:
                self.setCurrentItem(self._rows[selected])
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scroll)
        self.chosen.emit(self.selected)

    def select(self, item: Item | None) -> None:
        if item in self.lines:
            row = list(self._rows.values())[self.lines.index(item)]
            self.setCurrentItem(row)
            self.scrollToItem(row)
        else:
            self.clearSelection()

    def search(self, query: str) -> None:
        """Show only the lines that hold the text, and the lines that those are in."""
        self._query = fold(query)
        shown: set[Item | None] = set()
        for item, row in reversed(list(zip(self.lines, self._rows.values(), strict=True))):
            if item in shown or self._is_match(item):
                shown |= {item, item.parent}
            row.setHidden(item not in shown)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The details that open under a new selection must not push it out of sight."""
        super().resizeEvent(event)
        if event.size().height() < event.oldSize().height():
            for row in self.selectedItems():
                self.scrollToItem(row)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not is_enter(event):
            super().keyPressEvent(event)
        elif self.selected is not None and not event.isAutoRepeat():
            self.tap_wanted.emit(self.selected)

    def drawBranches(self, painter: QPainter, rect: QRect, index: Index) -> None:
        painter.fillRect(rect, QColor(colours().surface))
        if self.model().hasChildren(index):
            caret = icon("caret-down" if self.isExpanded(index) else "caret-right", "muted")
            caret.paint(painter, QRect(rect.right() - 12, rect.center().y() - 5, 12, 12))

    def _is_match(self, item: Item) -> bool:
        return not self._query or self._query in fold(f"{item.line} {item.element.id}")

    def _build(self, lines: list[Item]) -> None:
        self.lines, self._rows = lines, {}
        rows: dict[Item | None, QTreeWidgetItem] = {None: self.invisibleRootItem()}
        seen: Counter[tuple[str, str, str]] = Counter()
        for place, item in enumerate(lines):
            row = rows[item] = QTreeWidgetItem(rows[item.parent], [item.line])
            row.setData(0, _PLACE, place)
            row.setToolTip(0, plain_tip(item.line))
            name = (item.role, item.element.id, item.label)
            seen[name] += 1
            self._rows[(*name, seen[name])] = row


class _LinePainter(QStyledItemDelegate):
    def __init__(self, tree: OutlineTree) -> None:
        super().__init__(tree)
        self._tree = tree

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(1, self._tree.fontMetrics().height() + 10)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        item = self._tree.lines[index.data(_PLACE)]
        element = item.element
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(option.rect, QColor(colours().surface))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().accent_soft))
            painter.drawRoundedRect(option.rect, 6, 6)
        parts: list[tuple[str, Tone]] = [
            (str(item.number or ""), "accent"),
            ("" if item.role == "text" else item.role, "muted"),
            (item.label or (f"#{one_line(element.id)}" if element.id else ""), "text"),
            (f"= {one_line(element.text)}" if element.role == "field" and element.text else "", "good"),
            (" ".join(item.states), "warning"),
        ]
        rect, metrics = option.rect.adjusted(6, 0, -4, 0), painter.fontMetrics()
        for text, tone in parts:
            if text and rect.width() > 0:
                shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, rect.width())
                painter.setPen(colour(tone))
                painter.drawText(rect, Qt.AlignmentFlag.AlignVCenter, shown)
                rect.setLeft(rect.left() + metrics.horizontalAdvance(shown) + 7)
        painter.restore()
