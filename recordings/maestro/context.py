"""What converting one flow has learnt so far."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from devices.screen.text import quoted
from recordings.document import Node
from recordings.fields import code, listed
from recordings.maestro.layout import Draft, step
from recordings.maestro.syntax import Command
from recordings.maestro.variables import Variables
from recordings.steps.base import LONGEST_TIMEOUT


@dataclass(frozen=True, order=True)
class Remark:
    line: int
    reason: str


@dataclass(frozen=True)
class Converted:
    """A flow as a macro."""

    text: str
    tags: list[str]
    variables: Variables
    copies: bool
    most_runs: int
    unsupported: list[Remark]
    """The macro stops at each."""
    notes: list[Remark]
    """What was left out or changed, though the step does the same."""


class Neighbours(Protocol):
    """The files that a flow names. Each path that is returned starts from the flow's macro."""

    def sub_flow(self, flow: Path, node: Node) -> tuple[str, Converted]: ...

    def asset(self, flow: Path, name: str) -> tuple[str, bool]:
        """A picture or video, and whether it was there to be copied."""


@dataclass
class Context:
    path: Path
    neighbours: Neighbours
    variables: Variables
    platform: str | None = None
    """Set within a `when` that names one."""
    depth: int = 0
    """How many conditions, loops and hooks are around the command."""
    uses_app: bool = False
    copies: bool = False
    notes: list[Remark] = field(default_factory=list)

    def note(self, node: Node, sentence: str) -> None:
        self.notes.append(Remark(node.line, sentence))

    def leave_out(self, options: dict[str, Node], keys: Iterable[str], why: str) -> None:
        for key in keys:
            if key in options:
                self.note(options[key], f"{code(key)} is left out: {why}.")

    def by_platform(self, android: list[Draft], ios: list[Draft]) -> list[Draft]:
        if self.platform is not None:
            return android if self.platform == "android" else ios
        if not android:
            return [step("if", {"platform": "ios"}, then=ios)]
        return [step("if", {"platform": "android"}, then=android, else_=ios or None)]

    def number(self, node: Node, key: str) -> float:
        text = self.variables.constant(node, key)
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise node.error(f"{code(key)} must be a number, not {quoted(text)}.")
        return int(number) if number.is_integer() else number

    def choice(self, command: Command, key: str, choices: tuple[str, ...], default: str = "") -> str:
        node = command.options.get(key)
        text = self.variables.constant(node, key) if node else default
        for choice in choices:
            if choice.replace("_", "") == text.lower().replace("_", ""):
                return choice
        raise (node or command.node).error(f"{code(key)} must be {listed(choices)}, not {quoted(text)}.")

    def seconds(self, node: Node, key: str) -> float:
        seconds = max(0, self.number(node, key)) / 1000
        if seconds > LONGEST_TIMEOUT:
            self.note(node, f"{code(key)} is cut to the limit of {LONGEST_TIMEOUT:,} seconds.")
            return LONGEST_TIMEOUT
        return int(seconds) if seconds.is_integer() else seconds
