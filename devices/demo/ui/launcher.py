"""The home screen."""

import time
from collections.abc import Callable, Iterable
from functools import partial

from devices.demo.app import App
from devices.demo.ui.layout import Layout
from devices.demo.ui.node import Node
from devices.demo.ui.shapes import Box, Fill, Icon, Label, Shape, Wallpaper
from devices.demo.ui.theme import WHITE, Theme
from devices.demo.views import Text

_COLUMNS = 4
_ICON = 62


def launcher_node(theme: Theme, apps: Iterable[App], now: float, launch: Callable[[str], object]) -> Node:
    local = time.localtime(now)
    layout = Layout(theme, WHITE)
    day = Text(time.strftime("%A", local), size=40, bold=True, color=WHITE, id="weekday")
    date = Text(f"{time.strftime('%B', local)} {local.tm_mday}", size=19, color="#ffffffd8", id="date")
    widget = layout.stack([day, date], theme.width - 64, 0, 0).at(32, theme.status_bar + 44)

    columns = _COLUMNS * (2 if theme.width > theme.height else 1)
    width = (theme.width - 28) / columns
    icons = [
        _app_icon(theme, app, width, launch).at(14 + number % columns * width, number // columns * 108)
        for number, app in enumerate(apps)
    ]
    top = widget.y + widget.height + 48
    grid = Node("frame", theme.width, theme.height - top, icons, id="workspace", y=top)
    colors = (
        ("#12306b", "#2f6fc4", "#58b7d4", "#f3c9a5")
        if theme.ios
        else ("#1d1b4f", "#5940a8", "#c8679f", "#ffb88c")
    )
    wallpaper = Wallpaper(Box(0, 0, theme.width, theme.height), colors)
    return Node("frame", theme.width, theme.height, [widget, grid], [wallpaper], id="launcher")


def _app_icon(theme: Theme, app: App, width: float, launch: Callable[[str], object]) -> Node:
    left = (width - _ICON) / 2
    tile, glyph = (app.color, WHITE) if theme.ios else (WHITE, app.color)
    shapes: list[Shape] = [
        Fill(Box(left, 6, _ICON, _ICON), tile, 15 if theme.ios else _ICON / 2),
        Icon(Box(left + 13, 19, 36, 36), app.icon, glyph),
        Label(Box(0, _ICON + 11, width, 20), app.name, 13, WHITE, align="center"),
    ]
    node = Node("app_icon", width, 100, (), shapes, text=app.name, description=app.name, radius=18)
    node.clickable, node.on_tap = True, partial(launch, app.id)
    return node
