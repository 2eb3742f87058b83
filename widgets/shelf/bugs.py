"""The glitches met so far, and the report of the selected one."""

from widgets.look.parts import Button, EmptyState, frame, row
from widgets.look.tiles import TileList
from widgets.shelf.page import Page
from widgets.shelf.report import ReportView


class BugsPage(Page):
    def __init__(self) -> None:
        listing, report = TileList("Bugs"), ReportView()
        folder = Button("Open folder", "folder-open", "quiet")
        html = Button("Open in browser", "arrow-square-out")
        layout = row(listing, report)
        layout.setStretch(0, 1)
        layout.setStretch(1, 3)
        advice = "A control that ignores a tap gets a report here. Play the dice example to see one."
        super().__init__(EmptyState("bug", "No bugs found", advice), frame("", layout), folder, html)
        self.listing, self.report, self.folder_button, self.html_button = listing, report, folder, html
        self.set_filled(False)

    def set_filled(self, filled: bool) -> None:
        super().set_filled(filled)
        self.tools.setEnabled(filled)
