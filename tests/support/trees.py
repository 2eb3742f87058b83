"""Small screens written inline, as real dumps that go through the real parsers."""

import json
from xml.sax.saxutils import quoteattr

from devices.screen.dumps import parse_dump

FULL = (0, 0, 1080, 2400)


def node(kind, box, *children, text="", desc="", id="", package="com.example.app", **flags):
    attributes = {
        "class": f"android.widget.{kind}",
        "text": text,
        "content-desc": desc,
        "resource-id": id if ":" in id or not id else f"{package}:id/{id}",
        "package": package,
        "bounds": "[{},{}][{},{}]".format(*box),
    }
    for name, value in flags.items():
        attributes[name.replace("_", "-")] = value if isinstance(value, str) else str(value).lower()
    written = " ".join(f"{name}={quoteattr(value)}" for name, value in attributes.items())
    return f"<node {written}>{''.join(children)}</node>"


def band(top, height=100, left=0, right=1080):
    return (left, top, right, top + height)


def label(text, box, **more):
    return node("TextView", box, text=text, **more)


def button(text, box, **more):
    return node("Button", box, text=text, clickable=True, **more)


def field(hint, box, text=None, **more):
    return node("EditText", box, text=hint if text is None else text, hint=hint, clickable=True, **more)


def page(*children):
    return node("FrameLayout", FULL, *children)


def dialog(*children):
    return node("FrameLayout", (100, 900, 980, 1500), *children, id="android:id/parentPanel")


def keyboard():
    keys = button("q", band(1600, right=100), package="com.google.android.inputmethod.latin")
    return node("FrameLayout", (0, 1500, 1080, 2400), keys, package="com.google.android.inputmethod.latin")


def dump(*windows):
    return f'<?xml version="1.0" encoding="UTF-8"?><hierarchy rotation="0">{"".join(windows)}</hierarchy>'


def android(*windows):
    return parse_dump(dump(*windows))


def view(kind, rect, *children, **attributes):
    rect = dict(zip(("x", "y", "width", "height"), rect, strict=True))
    return {
        "type": kind,
        "rect": rect,
        "isEnabled": "1",
        "isVisible": "1",
        "children": children,
        **attributes,
    }


def ios(*children, scale=1):
    return parse_dump(
        json.dumps({"value": view("Application", (0, 0, 390, 844), *children, label="App")}), scale
    )
