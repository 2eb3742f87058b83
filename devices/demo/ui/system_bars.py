"""The status bar, the navigation bar and toasts."""

import time
from collections.abc import Callable
from functools import partial

from devices.demo.ui.layout import Layout
from devices.demo.ui.node import Node
from devices.demo.ui.shapes import Box, Fill, Icon, Label
from devices.demo.ui.theme import WHITE, Theme
from devices.demo.views import Text

_INDICATORS = (
    ("mobile_signal", "signal-cellular-3", "Phone signal full."),
    ("wifi_signal", "wifi", "Wifi signal full."),
    ("battery", "battery", "Battery 100 percent."),
)
_BUTTONS = (
    ("back", "chevron-left", "Back", 28),
    ("home", "circle-outline", "Home", 20),
    ("recent", "square-rounded-outline", "Overview", 20),
)


def status_bar(theme: Theme, now: float, ink: str) -> Node:
    local = time.localtime(now)
    clock = f"{local.tm_hour}:{local.tm_min:02}"
    middle, inset = (30, 34) if theme.ios else (22, 20)
    label = Label(Box(0, 0, 52, 22), clock, 17 if theme.ios else 15, ink, True, "center")
    children = [Node("text", 52, 22, (), [label], text=clock, id="clock").at(inset, middle - 11)]
    for position, (name, icon, description) in enumerate(_INDICATORS):
        node = Node(
            "image", 19, 19, (), [Icon(Box(0, 0, 19, 19), icon, ink)], id=name, description=description
        )
        children.append(node.at(theme.width - inset - 68 + position * 23, middle - 10))
    width, height = (122, 36) if theme.ios else (20, 20)
    camera = Fill(Box((theme.width - width) / 2, middle - height / 2, width, height), "#050507", height / 2)
    contents = Node("group", theme.width, theme.status_bar, children, id="status_bar_contents")
    return Node("status_bar", theme.width, theme.status_bar, [contents], [camera], id="status_bar")


def navigation_bar(theme: Theme, ink: str, press: Callable[[str], object]) -> Node:
    bar = Node("frame", theme.width, theme.navigation_bar, id="navigation_bar_frame")
    if theme.ios:
        bar.shapes = [Fill(Box(theme.width / 2 - 69, 21, 138, 5), ink, 2.5)]
    else:
        bar.children = [
            Node(
                "icon_button", 88, 48, (), [Icon(Box(44 - size / 2, 24 - size / 2, size, size), icon, ink)],
                x=theme.width / 2 - 148 + position * 104, id=key, description=description, radius=24,
                clickable=True, on_tap=partial(press, key),
            )
            for position, (key, icon, description, size) in enumerate(_BUTTONS)
        ]  # fmt: skip
    return bar.at(0, theme.height - theme.navigation_bar)


def toast_node(theme: Theme, text: str) -> Node:
    words = Layout(theme, WHITE).node(Text(text, size=15, color=WHITE), theme.width - 96).at(20, 12)
    box = Box(0, 0, words.width + 40, words.height + 24)
    node = Node("frame", box.width, box.height, [words], [Fill(box, "#2e2e36f0", 22)])
    return node.at((theme.width - box.width) / 2, theme.height - 130 - box.height)
