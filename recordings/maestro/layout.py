"""Converted steps as tidy YAML, with their comments."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from recordings.writing import flow_of

_BLOCKS = ("before", "steps", "after", "then", "else")
_WIDTH = 100


@dataclass
class Draft:
    """A step as it will be written. With no keys, only its comments are."""

    keys: dict[str, Any]
    comments: list[str] = field(default_factory=list)
    runs: int = 1
    """How many steps it may come to, with loops and sub-macros written out."""


def most_runs(drafts: Iterable[Draft]) -> int:
    return sum(draft.runs for draft in drafts if draft.keys)


def step(verb: str, value: object = None, rounds: int = 1, **more: Any) -> Draft:
    keys = {key.rstrip("_"): item for key, item in more.items() if item is not None}
    inner = sum(max(1, most_runs(keys[key])) for key in _BLOCKS if key in keys)
    return Draft({verb: value} | keys, runs=1 + rounds * inner)


def document(comments: Iterable[str], keys: Mapping[str, Any]) -> str:
    """Keys with no value are left out."""
    given = {key: value for key, value in keys.items() if value}
    return "".join(f"{line}\n" for line in (*map(_comment, comments), *_map(given, is_top=True)))


def _map(keys: Mapping[str, Any], is_top: bool = False) -> Iterator[str]:
    for key, value in keys.items():
        if key in _BLOCKS:
            lines = list(_steps(value))
            is_brief = len(lines) == 1 and len(lines[0]) < _WIDTH / 2 and not is_top
            yield f"{key}: [{lines[0].removeprefix('- ')}]" if is_brief else f"{key}:"
            yield from () if is_brief else (f"  {line}" for line in lines)
        elif key == "params":
            yield "params:"
            for name, default in value.items():
                yield f"  {flow_of(name)}:" + ("" if default is None else f" {flow_of(default)}")
        elif is_top and isinstance(value, list) and len(flow_of(value)) > _WIDTH:
            yield f"{key}:"
            yield from (f"  - {flow_of(item)}" for item in value)
        else:
            yield f"{key}: {flow_of({} if value is None else value)}"


def _steps(drafts: list[Draft]) -> Iterator[str]:
    # A list of steps cannot be empty.
    for draft in drafts if any(draft.keys for draft in drafts) else [*drafts, step("wait", 0)]:
        yield from map(_comment, draft.comments)
        lines = draft.keys if list(draft.keys.values()) == [None] else _map(draft.keys)
        yield from (f"{' ' if number else '-'} {line}" for number, line in enumerate(lines))


def _comment(text: str) -> str:
    return f"# {''.join(c if c.isprintable() else ' ' for c in text)}".rstrip()
