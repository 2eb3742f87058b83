"""The macro editor, worked as a user would work it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest


class EditorUser:
    def __init__(self, user, path):
        self.user, self.path, self.page = user, path, user.shelf.macros
        self.workshop = user.studio.workshop
        user.open_macro(path)
        user.until(lambda: self.workshop.library.entries)

    @property
    def macro(self):
        return self.workshop.editor.macro

    @property
    def text(self):
        return self.macro.document.text

    @property
    def titles(self):
        return [row.title for row in self.page.steps.rows]

    def place_of(self, row):
        return self.page.steps.visualItemRect(self.page.steps.item(row)).center()

    def select(self, row):
        self.user.activate()
        QTest.mouseClick(self.page.steps.viewport(), Qt.MouseButton.LeftButton, pos=self.place_of(row))
        self.page.steps.setFocus()

    def retype(self, old, new):
        self.user.activate()
        source = self.page.source
        source.setFocus()
        source.moveCursor(QTextCursor.MoveOperation.Start)
        assert source.find(old)
        QTest.keyClicks(source, new)

    def told(self, words, banner=None):
        """Wait for a banner whose title has these words."""
        banner = banner or self.page.run_banner
        return self.user.until(lambda: banner.message and words in banner.message.title and banner.message)

    def choose(self, name, banner=None):
        banner = banner or self.page.run_banner
        self.user.click(self.user.until(lambda: banner.buttons.get(name)))
