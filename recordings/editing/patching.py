"""The least change to a text that gives one of its values a new meaning."""

import re
from collections.abc import Iterator
from typing import Any

from devices.errors import InvalidInput
from recordings.editing.draft import SHARED, Draft, Splice, value_at
from recordings.editing.spans import Address, Span, column_of, comments_in, line_end, line_start
from recordings.writing import flow_of

HOLDS_COMMENT = "A comment inside these brackets would lose its place; edit the text."


def with_values(draft: Draft, values: dict[Address, Any]) -> Draft:
    """Each address, which lies within none of the others, is given its value."""
    data, splices = draft.data(), list[Splice]()
    for address, value in values.items():
        holder = value_at(data, address[:-1])
        splices += patch(draft.padded, draft.span(address), holder[address[-1]], value)
        holder[address[-1]] = meaning_of(value)
    return draft.changed(splices, data, next(iter(values)))


def meaning_of(value: Any) -> Any:
    """As the loader reads it, with numbers and switches as text."""
    if isinstance(value, dict):
        return {key: meaning_of(item) for key, item in value.items()}
    if isinstance(value, list):
        return [meaning_of(item) for item in value]
    return value if value is None or isinstance(value, str) else flow_of(value)


def patch(text: str, span: Span, old: Any, new: Any) -> Iterator[Splice]:
    if old == meaning_of(new):
        return
    if span.is_anchored and span.text is not None:
        raise InvalidInput(SHARED)
    if span.values and isinstance(new, dict):
        yield from _patch_map(text, span, old, new)
    elif comments_in(text, span):
        raise InvalidInput(HOLDS_COMMENT)
    else:
        # Where nothing was written, no space follows the colon yet.
        yield span.start, span.end, " " * (span.start == span.end) + _written(text, span, new)


def added(text: str, span: Span, entries: dict[str, Any]) -> Splice:
    """New keys at the end of a map that has some."""
    assert span.values
    last = list(span.values.values())[-1]
    pairs = [_pair(key, value) for key, value in entries.items()]
    if span.is_flow:
        return last.end, last.end, "".join(f", {pair}" for pair in pairs)
    indent = " " * column_of(text, next(iter(span.keys.values())).start)
    end = line_end(text, last.end)
    return end, end, "".join(f"{indent}{pair}\n" for pair in pairs)


def removed(text: str, span: Span, key: str) -> Splice:
    """One key of a map that keeps another. Comments stay."""
    assert span.values
    names, start, end = list(span.keys), span.keys[key].start, span.values[key].end
    if span.is_flow:
        place = names.index(key)
        if place:
            start = span.values[names[place - 1]].end
        else:
            end = span.keys[names[1]].start
        return start, end, ""
    lead, rest = text[line_start(text, start) : start], text[end : line_end(text, end)]
    if lead.strip():
        # It shares its line with the dash, which the next key takes over.
        return start, span.keys[names[names.index(key) + 1]].start, ""
    comments = [*comments_in(text, span.values[key]), *re.findall("#.*", rest)]
    return start - len(lead), end + len(rest), "".join(f"{lead}{comment}\n" for comment in comments)


def _patch_map(text: str, span: Span, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Splice]:
    assert span.values
    if "<<" in span.values:
        raise InvalidInput(SHARED)
    fresh = {key: value for key, value in new.items() if key not in old}
    gone = [key for key in old if key not in new]
    if span.is_flow and gone:
        if comments_in(text, span):
            raise InvalidInput(HOLDS_COMMENT)
        kept = {
            key: text[span.keys[key].start : value.end]
            for key, value in span.values.items()
            if key in new and old[key] == meaning_of(new[key])
        }
        first, last = next(iter(span.keys.values())), list(span.values.values())[-1]
        yield first.start, last.end, ", ".join(kept.get(key) or _pair(key, new[key]) for key in new)
        return
    for key, value in span.values.items():
        if key in new:
            yield from patch(text, value, old[key], new[key])
        elif fresh and not comments_in(text, value):
            # A new key takes the line, and so the comment, of one that goes.
            name = next(iter(fresh))
            yield span.keys[key].start, value.end, _pair(name, fresh.pop(name), _hugs_comment(text, value))
        else:
            yield removed(text, span, key)
    if fresh:
        yield added(text, span, fresh)


def _pair(key: str, value: Any, quote: bool = False) -> str:
    name = key if re.fullmatch(r"\w+", key) else flow_of(key)
    return f"{name}: {flow_of(value, quote and isinstance(value, str))}"


def _written(text: str, span: Span, value: Any) -> str:
    if not isinstance(value, str):
        return flow_of(value)
    if span.style == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    return flow_of(value, quote=span.style == '"' or _hugs_comment(text, span))


def _hugs_comment(text: str, span: Span) -> bool:
    """After bare text, the loader would refuse such a comment as a possible part of it."""
    return text.startswith(" #", span.end)
