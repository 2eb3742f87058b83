"""The macros at hand, and the text of the selected one."""

from widgets.look.parts import Button, EmptyState, Paragraph, column, frame, row
from widgets.look.tiles import Tile, TileList
from widgets.shelf.page import Page
from widgets.shelf.source import SourceView


class MacrosPage(Page):
    def __init__(self) -> None:
        listing, source, problem = TileList("Macros"), SourceView(), Paragraph(kind="bad")
        open_file = Button("Open…", "folder-open", "quiet", "Open a macro file (Ctrl+O)")
        step, play = Button("Step through", "skip-forward"), Button("Play", "play")
        layout = row(listing, column(problem, source, gap=4))
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        empty = EmptyState("files", "No macros here", "Save some steps as a macro, or open a file.")
        super().__init__(empty, frame("", layout), open_file, step, play)
        self.listing, self.source, self.problem = listing, source, problem
        self.open_button, self.step_button, self.play_button = open_file, step, play
        problem.hide()

    def show_macros(self, tiles: list[Tile], selected: int) -> None:
        self.listing.show_tiles(tiles)
        self.listing.setCurrentRow(selected)
        self.set_filled(bool(tiles))

    def show_source(self, text: str, problem: str = "", line: int | None = None) -> None:
        if text != self.source.toPlainText():
            self.source.setPlainText(text)
        self.source.mark(line)
        self.problem.say(problem)
