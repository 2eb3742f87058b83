"""The commands that change or check the phone itself."""

import math
from pathlib import Path

from devices.media import is_media
from devices.screen.text import quoted
from recordings.document import Node
from recordings.maestro.context import Context
from recordings.maestro.layout import Draft, step
from recordings.maestro.syntax import Command, Unsupported
from recordings.maestro.variables import template

_USUAL_SPEED = 4
# Maestro turns degrees into radians twice, so it finds each route this many times shorter than it is.
_HASTE = math.degrees(1)


def add_media(context: Context, command: Command) -> list[Draft]:
    files = []
    for node in _items(command.options["files"]):
        name = context.variables.constant(node, "files")
        if not is_media(Path(name)):
            raise Unsupported(f"{quoted(name)} is no photo or video.")
        file, is_there = context.neighbours.asset(context.path, name)
        if not is_there:
            context.note(node, f"{name} is missing: the run fails here until {file} is put by the macro.")
        files.append(template(file))
    return [step("add_media", files)]


def set_location(context: Context, command: Command) -> list[Draft]:
    place = (str(context.number(command.options[key], key)) for key in ("latitude", "longitude"))
    return [step("device", {"location": ", ".join(place)})]


def travel(context: Context, command: Command) -> list[Draft]:
    options = command.options
    places = [context.variables.constant(node, "points") for node in _items(options["points"])]
    speed = context.number(options["speed"], "speed") if "speed" in options else _USUAL_SPEED
    context.note(
        command.node, f"Maestro moves about {_HASTE:.0f} times as fast as its `speed`, and so does this."
    )
    return [step("travel", {"through": places, "speed": round(speed * _HASTE, 2)})]


def set_orientation(context: Context, command: Command) -> list[Draft]:
    way = context.choice(
        command, "orientation", ("portrait", "landscape_left", "landscape_right", "upside_down")
    )
    return [step("device", {"rotation": way.removesuffix("_left")})]


def set_mode(context: Context, command: Command) -> list[Draft]:
    state = "toggle"
    if command.name.startswith("set"):
        state = "on" if context.choice(command, "value", ("enabled", "disabled")) == "enabled" else "off"
    if command.name.endswith("DarkMode"):
        return [step("device", {"dark_mode": state})]
    return context.by_platform([step("device", {"airplane": state})], [])


def assert_mode(context: Context, command: Command) -> list[Draft]:
    command.refuse_optional()
    return [step("device_is", {"dark_mode": "on" if command.name == "assertDarkMode" else "off"})]


def _items(node: Node) -> list[Node]:
    return node.value if isinstance(node.value, list) else [node]
