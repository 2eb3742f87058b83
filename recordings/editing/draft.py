"""A macro's text as it is being edited, and the check that every edit must pass."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from devices.errors import InvalidInput
from recordings.document import Node, read_document
from recordings.editing.spans import Address, Span, spans_of
from recordings.loading import Loader
from recordings.macro import Macro
from recordings.steps.base import Step

Splice = tuple[int, int, str]
"""From where to where, and what goes there."""
BLOCKS = ("before", "steps", "after")
SHARED = "This is shared through a YAML anchor or alias, so other places would change too; edit the text."
_UNSAFE = "This cannot be changed safely in the way that it is laid out; edit the text."


@dataclass(frozen=True)
class Placed:
    """A step, and where this file has it."""

    address: Address
    step: Step
    depth: int
    line: int
    last_line: int
    """With the steps inside it. Both are an alias's, if the step comes through one."""

    @property
    def block(self) -> str:
        return str(self.address[-2])


@dataclass(frozen=True)
class Draft:
    """Edits return a new one. `macro`, `steps` and every edit raise `InvalidInput` if it does not load."""

    path: Path
    text: str
    """With `\\n` for line endings; a `MacroFile` puts the file's own back."""

    @cached_property
    def macro(self) -> Macro:
        """Without what its project adds."""
        return Loader().macro(self.path, self.encoded)

    @property
    def encoded(self) -> bytes:
        return self.text.encode(errors="surrogatepass")

    @cached_property
    def root(self) -> Span:
        # Loading is what refuses too much or too deep a text.
        return spans_of(self.checked().text)

    def checked(self) -> "Draft":
        _ = self.macro
        return self

    @cached_property
    def steps(self) -> list[Placed]:
        """In the order of playing, each before those inside it."""
        macro, data = self.macro, self.data()
        return [placed for key in BLOCKS for placed in self._placed(getattr(macro, key), (key,), data, 0)]

    def data(self) -> Any:
        """A new copy of what the text means, as strings, lists and maps."""
        return data_of(self._document)

    @cached_property
    def _document(self) -> Node:
        return read_document(self.encoded, str(self.path))

    def span(self, address: Address) -> Span:
        if (span := self.root.at(address)) is None:
            raise InvalidInput(SHARED)
        return span

    def step_at(self, address: Address) -> Placed:
        return next(placed for placed in self.steps if placed.address == address)

    def step_on(self, line: int) -> Placed | None:
        """The innermost step that covers the line; of several on one line, the first."""
        covering = [placed for placed in self.steps if placed.line <= line <= placed.last_line]
        return max(covering, key=lambda placed: placed.line, default=None)

    def changed(self, splices: Iterable[Splice], meaning: Any, address: Address) -> "Draft":
        """The text after the splices, if it loads and has just that meaning. `address` is what changed."""
        # A last line with no ending is given one while lines are moved about.
        text, position, parts = self.padded, 0, []
        for start, end, written in sorted(splices, key=lambda splice: splice[:2]):
            parts += [text[position:start], written]
            position = max(position, end)
        result = "".join((*parts, text[position:]))
        draft = Draft(self.path, result if text == self.text else result.removesuffix("\n"))
        try:
            is_right = draft.data() == meaning
        except InvalidInput:
            is_right = False
        if not is_right:
            raise InvalidInput(SHARED if self._is_shared(address) else _UNSAFE)
        try:
            return draft.checked()
        except InvalidInput as error:
            cause = draft.problem_in(error)[1]
            raise InvalidInput(f"That change would break the macro: {cause}") from None

    @property
    def padded(self) -> str:
        return self.text if self.text.endswith("\n") else self.text + "\n"

    def problem_in(self, error: Exception) -> tuple[int | None, str]:
        """The line of this file that an error names, and its sentence."""
        found = re.match(rf"{re.escape(str(self.path))}:(\d+): (.*)", str(error), re.DOTALL)
        return (int(found[1]), found[2]) if found else (None, str(error))

    def _is_shared(self, address: Address) -> bool:
        way = [self.root.at(address[:length]) for length in range(len(address) + 1)]
        while way:
            if (span := way.pop()) is None or span.is_alias or span.is_anchored:
                return True
        own = self.span(address)
        return bool(re.search(r"(?<![^\s\[{,])[&*]\w", self.text[own.start : own.end]))

    def _placed(self, steps: Sequence[Step], home: Address, data: Any, depth: int) -> Iterator[Placed]:
        for place, step in enumerate(steps):
            address = (*home, place)
            ways = (self.root.at(address[:length]) for length in range(len(address), 0, -1))
            span = next((span for span in ways if span is not None), self.root)
            last_line = span.line + self.text.count("\n", span.start, span.end)
            yield Placed(address, step, depth, span.line, last_line)
            for key, inner in step.blocks().items():
                # `steps` may stand beside the verb, within it, or be its whole value.
                written = value_at(data, address)
                way: Address = (key,) if key in written else (step.verb, key)
                if key not in written and isinstance(written[step.verb], list):
                    way = (step.verb,)
                yield from self._placed(inner, (*address, *way), data, depth + 1)


def data_of(node: Node) -> Any:
    if isinstance(node.value, list):
        return [data_of(item) for item in node.value]
    if isinstance(node.value, Mapping):
        return {key: data_of(value) for key, value in node.value.items()}
    return node.value


def value_at(data: Any, address: Address) -> Any:
    for part in address:
        data = data[part]
    return data
