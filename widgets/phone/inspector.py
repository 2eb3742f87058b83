"""The tree with its search box, and the selected element's selector and properties."""

from collections.abc import Mapping

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QHeaderView, QStackedWidget, QTreeWidget, QTreeWidgetItem

from devices.screen.outline import Item
from widgets.look.parts import Button, EmptyState, Label, Paragraph, column, field, frame, plain_tip, row
from widgets.look.theme import colour
from widgets.phone.tree import OutlineTree

_PROPERTY_LINES = 5


class Inspector(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("kind", "panel")
        self.tree = OutlineTree()
        self.search = field("Search the tree", "Search the tree…")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._search)
        self.search.returnPressed.connect(lambda: self.tree.setFocus())
        self.count = Label(kind="caption")
        self.empty = EmptyState("tree-structure", "", "")
        self._pages = QStackedWidget()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(self.tree)

        self.selector = field("Best selector", kind="code")
        self.selector.setReadOnly(True)
        self.copy_button = Button("", "copy", "quiet", "Copy the selector")
        self.copy_button.clicked.connect(lambda: QGuiApplication.clipboard().setText(self.selector.text()))
        self.properties = QTreeWidget(columnCount=2)
        self.properties.setHeaderHidden(True)
        self.properties.setRootIsDecorated(False)
        self.properties.setProperty("kind", "properties")
        self.properties.setAccessibleName("Properties")
        self.properties.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        selector = row(Label("Selector", "caption"), self.selector, self.copy_button, gap=6)
        self._details = frame("", column(selector, self.properties, gap=4))
        self._hint = Paragraph("Select an element to see its selector. Enter taps it.", "caption")

        top = row(self.search, self.count)
        layout = column(top, self._pages, frame("rule"), self._details, self._hint, margin=10)
        layout.setStretchFactor(self._pages, 1)
        self.setLayout(layout)
        self.show_details("", {})
        self._search()

    def show_lines(self, lines: list[Item]) -> None:
        self.tree.show_lines(lines)
        self._choose_page()

    def select(self, item: Item | None) -> None:
        if item is not None:
            self.search.clear()
        self.tree.select(item)

    def show_details(self, selector: str, properties: Mapping[str, str]) -> None:
        self._details.setVisible(bool(selector))
        self._hint.setVisible(not selector)
        if selector != self.selector.text():
            self.selector.setText(selector)
            self.selector.setCursorPosition(0)
        scroll = self.properties.verticalScrollBar().value()
        self.properties.clear()
        for name, value in properties.items():
            line = QTreeWidgetItem(self.properties, [name, value])
            line.setForeground(0, colour("muted"))
            line.setToolTip(1, plain_tip(value))
        self.properties.setFixedHeight(_PROPERTY_LINES * max(0, self.properties.sizeHintForRow(0)) + 2)
        self.properties.doItemsLayout()
        self.properties.verticalScrollBar().setValue(scroll)

    def _search(self) -> None:
        self.tree.search(self.search.text())
        self._choose_page()

    def _choose_page(self) -> None:
        matches = self.tree.matches
        self.count.setText(f"{matches} found")
        self.count.setVisible(bool(self.search.text()))
        if self.tree.lines:
            self.empty.title.setText("Nothing matches")
            self.empty.advice.setText("Search by label, role or id, or scroll the phone.")
        else:
            self.empty.title.setText("No screen to read")
            self.empty.advice.setText("Its elements show here once a phone is connected and unlocked.")
        self._pages.setCurrentWidget(self.tree if matches else self.empty)
