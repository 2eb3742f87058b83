"""What the tabs below the chat have in common."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from widgets.look.parts import EmptyState, frame, row


class Page(QStackedWidget):
    """A view that gives way to advice while it is empty, with buttons for the tab bar's far end."""

    def __init__(self, empty: EmptyState, view: QWidget, *tools: QWidget) -> None:
        super().__init__()
        self.addWidget(empty)
        self.addWidget(view)
        self.tools = frame("", row(*tools, gap=6))

    def set_filled(self, filled: bool) -> None:
        self.setCurrentIndex(int(filled))
