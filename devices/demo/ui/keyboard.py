"""The on-screen keyboard."""

from collections.abc import Callable
from functools import partial

from devices.demo.ui.node import Node
from devices.demo.ui.shapes import Box, Fill, Icon, Label, Shape
from devices.demo.ui.theme import WHITE, Theme

_LETTERS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_SYMBOLS = ("1234567890", "@#$_&-+()", "*\"':/!?")


class Keyboard:
    def __init__(self, theme: Theme, on_text: Callable[[str], object]) -> None:
        self._theme = theme
        self._on_text = on_text
        self._nodes: dict[tuple[str, ...], Node] = {}
        self._rows: tuple[str, ...] = _LETTERS
        self.shown = False

    def hide(self) -> None:
        self.shown, self._rows = False, _LETTERS

    def fit(self, theme: Theme) -> None:
        self._theme = theme
        self._nodes.clear()

    def node(self) -> Node:
        if self._rows not in self._nodes:
            self._nodes[self._rows] = self._build()
        return self._nodes[self._rows]

    def _type(self, text: str) -> None:
        if self._rows != _SYMBOLS:
            self._rows = _LETTERS
        self._on_text(text)

    def _shift(self) -> None:
        self._rows = tuple(row.swapcase() for row in self._rows)

    def _switch(self) -> None:
        self._rows = _LETTERS if self._rows == _SYMBOLS else _SYMBOLS

    def _build(self) -> Node:
        theme = self._theme
        top, middle, bottom = ([self._letter(letter) for letter in row] for row in self._rows)
        symbols = self._rows == _SYMBOLS
        shift = self._key("Shift", 1.5, self._shift, icon="apple-keyboard-shift")
        delete = self._key("Delete", 1.5, partial(self._type, "\b"), icon="backspace-outline")
        switch = self._key(
            "Letters" if symbols else "Symbols", 1.5, self._switch, "ABC" if symbols else "123"
        )
        space = self._key(
            "Space", 5, partial(self._type, " "), "space" if theme.ios else "English", light=True
        )
        enter = self._key(
            "Return" if theme.ios else "Enter", 1.5, partial(self._type, "\n"), icon="keyboard-return"
        )
        rows = [
            top,
            middle,
            [shift, *bottom, delete],
            [switch, self._letter(","), space, self._letter("."), enter],
        ]
        for number, row in enumerate(rows):
            x = (theme.width - sum(key.width for key in row)) / 2
            for key in row:
                x += key.at(x, 10 + number * theme.key_row).width
        panel = Fill(Box(0, 0, theme.width, theme.keyboard), "#d3d6dc" if theme.ios else "#ebedf6")
        keys = Node("frame", theme.width, 10 + 4 * theme.key_row, [key for row in rows for key in row])
        return Node("keyboard", theme.width, theme.keyboard, [keys], [panel], y=theme.height - theme.keyboard)

    def _letter(self, letter: str) -> Node:
        return self._key(letter, 1, partial(self._type, letter), letter, light=True)

    def _key(
        self,
        name: str,
        units: float,
        on_tap: Callable[[], None],
        cap: str = "",
        icon: str = "",
        light: bool = False,
    ) -> Node:
        theme = self._theme
        width = units * (theme.width - 4) / 10
        face = Box(2.5, 5, width - 5, theme.key_row - 11)
        shapes: list[Shape] = [Fill(face.moved(0, 1), "#8d8f94", 6)] if theme.ios else []
        shapes.append(Fill(face, WHITE if light else "#aeb3be" if theme.ios else "#d3d9f0", 6))
        if icon:
            shapes.append(Icon(Box(width / 2 - 11, face.center[1] - 11, 22, 22), icon, theme.ink))
        else:
            shapes.append(Label(face, cap, 22 if len(cap) == 1 else 15, theme.ink, align="center"))
        return Node(
            "key", width, theme.key_row, (), shapes, description=name, clickable=True, on_tap=on_tap, radius=8
        )
