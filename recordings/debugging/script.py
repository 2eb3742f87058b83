"""One version of a macro, with a key for each step that stays the same across edits."""

from collections.abc import Iterator, Sequence

from recordings.macro import Macro
from recordings.steps.base import Step

Key = int
"""Those of the file's own steps count from 0, and those of the project's hooks are negative."""
Home = tuple[Key | None, str]
"""A list of steps: the step that holds it, and its name there."""


class Script:
    def __init__(self, macro: Macro, keys: Sequence[Key]) -> None:
        """`keys` are for the file's own steps, each before those inside it."""
        self.macro = macro
        self.steps: dict[Key, Step] = {}
        self.lists: dict[Home, list[Key]] = {}
        self.homes: dict[Key, Home] = {}
        self._hooks = 0
        own = iter(keys)
        self._add((None, "steps"), [*macro.before, *macro.steps], own)
        self._add((None, "after"), macro.after, own)

    def block(self, home: Home, first: Key) -> list[Key]:
        """The steps that play on from `first`. The project's `after` is apart from the macro's own."""
        keys = self.lists.get(home, [])
        return [key for key in keys if (key < 0) == (first < 0)] if home == (None, "after") else keys

    def way_to(self, key: Key) -> list[Key]:
        """The steps that hold it, outermost first, and then itself."""
        holder = self.homes[key][0]
        return [key] if holder is None else [*self.way_to(holder), key]

    def around(self, key: Key) -> tuple[list[Step], list[Step]]:
        """The steps that a start at this one leaves out, and those that it plays."""
        left_out, played, way = list[Key](), [key], self.way_to(key)
        for part in reversed(way):
            siblings = self.lists[self.homes[part]]
            place = siblings.index(part)
            left_out, played = siblings[:place] + left_out, played + siblings[place + 1 :]
        if self.homes[way[0]] == (None, "after"):
            left_out = self.lists[None, "steps"] + left_out
        else:
            played += self.lists[None, "after"]
        return [self.steps[k] for k in left_out], [self.steps[k] for k in played]

    def _add(self, home: Home, steps: Sequence[Step], own: Iterator[Key]) -> None:
        self.lists[home] = []
        for step in steps:
            self._hooks += (is_hook := step.source != str(self.macro.path))
            key = -self._hooks if is_hook else next(own)
            self.lists[home].append(key)
            self.steps[key], self.homes[key] = step, home
            for name, block in step.blocks().items():
                self._add((key, name), block, own)
