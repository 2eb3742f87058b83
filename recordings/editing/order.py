"""Moving, deleting and inserting steps. A step's comments go where it goes.

Those are the comment lines straight above it, any within or beside it, and those indented below it.
"""

import re
from dataclasses import dataclass
from typing import Any

from devices.errors import InvalidInput
from recordings.editing.draft import SHARED, Draft, Splice, value_at
from recordings.editing.patching import HOLDS_COMMENT, meaning_of, removed
from recordings.editing.spans import Address, Span, column_of, comments_in, line_end, line_start
from recordings.writing import flow_of

_DASH = re.compile(r"^( *)-(?=\s)", re.MULTILINE)
_MAY_GO = ("before", "after", "else")
_LAST = "`{}` needs at least one step; add another first, or take out the whole block."


@dataclass(frozen=True)
class _Piece:
    """A step's text: whole lines from a block list, or what stands between commas in a flow list."""

    text: str
    indent: int | None
    """Of its dash, if it has one."""
    start: int = 0
    end: int = 0


def delete_step(draft: Draft, address: Address) -> Draft:
    data = draft.data()
    splice = _without(draft, address)
    _take(data, address)
    return draft.changed([splice], data, address)


def insert_step(draft: Draft, address: Address, written: Any) -> Draft:
    """`written` is the step as YAML reads it, such as `{"tap": "OK"}`. It takes that place in its list."""
    data = draft.data()
    steps, place = _list_at(draft, address)
    if steps.is_flow or isinstance(written, str):
        piece = _Piece(flow_of(written), None)
    else:
        piece = _Piece("- " + "  ".join(f"{key}: {flow_of(value)}\n" for key, value in written.items()), 0)
    value_at(data, address[:-1]).insert(place, meaning_of(written))
    return draft.changed([_with(draft, steps, place, piece)], data, address[:-1])


def move_step(draft: Draft, address: Address, to: Address) -> tuple[Draft, Address]:
    """It goes before the step that is now at `to`, or last. Also tells where it then is."""
    if to[: len(address)] == address and len(to) > len(address):
        raise InvalidInput("A step cannot go inside itself.")
    text, data = draft.padded, draft.data()
    (home, place), (target, slot) = _list_at(draft, address), _list_at(draft, to)
    pieces, destination = _pieces(text, home), value_at(data, to[:-1])
    if home is target:
        slot -= slot > place
        order = list(pieces)
        order.insert(slot, order.pop(place))
        # Blank lines and headings between steps stay where they are.
        splices = [(old.start, old.end, new.text) for old, new in zip(pieces, order, strict=True)]
        destination.insert(slot, destination.pop(place))
    else:
        step, piece = value_at(data, address), pieces[place]
        if target.is_flow and not home.is_flow:
            own = draft.span(address)
            if comments_in(text, own) or "#" in text[piece.start : own.start] + text[own.end : piece.end]:
                raise InvalidInput("This step's comments have no place within `[ ]`; edit the text.")
            if re.search(r"[&*]\w", piece.text) and not own.text:
                raise InvalidInput(SHARED)
            piece = _Piece(flow_of(step), None)
        splices = [_without(draft, address), _with(draft, target, slot, piece)]
        _take(data, address)
        destination.insert(slot, step)
    return draft.changed(splices, data, address), (*shifted(to[:-1], address), slot)


def shifted(address: Address, gone: Address) -> Address:
    """Where something is once the step at `gone` has been taken out."""
    depth, place = len(gone) - 1, gone[-1]
    if address[:depth] != gone[:-1] or len(address) <= depth:
        return address
    own = int(address[depth])
    return (*address[:depth], own - (own > int(place)), *address[depth + 1 :])


def _take(data: Any, address: Address) -> None:
    steps = value_at(data, address[:-1])
    del steps[address[-1]]
    if not steps:
        del value_at(data, address[:-2])[address[-2]]


def _list_at(draft: Draft, address: Address) -> tuple[Span, int]:
    steps = draft.span(address[:-1])
    if not steps.items:
        raise InvalidInput(SHARED)
    if steps.is_flow and comments_in(draft.padded, steps):
        raise InvalidInput(HOLDS_COMMENT)
    return steps, int(address[-1])


def _without(draft: Draft, address: Address) -> Splice:
    text, (steps, place) = draft.padded, _list_at(draft, address)
    pieces = _pieces(text, steps)
    piece, key = pieces[place], str(address[-2])
    if len(pieces) == 1:
        if key not in _MAY_GO:
            raise InvalidInput(_LAST.format(key))
        start, end, comments = removed(text, draft.span(address[:-2]), key)
        return (start, end, comments) if steps.is_flow else (start, max(end, piece.end), "")
    if steps.is_flow:
        return (pieces[place - 1].end, piece.end, "") if place else (piece.start, pieces[1].start, "")
    # Of the blank lines on both sides, one set is enough.
    above = text[pieces[place - 1].end : piece.start] if place else None
    below = text[piece.end : pieces[place + 1].start] if place + 1 < len(pieces) else None
    if below and below.isspace() and above != "":
        return piece.start, piece.end + len(below), ""
    if above and above.isspace() and below is None:
        return piece.start - len(above), piece.end, ""
    return piece.start, piece.end, ""


def _with(draft: Draft, steps: Span, place: int, piece: _Piece) -> Splice:
    text = draft.padded
    pieces = _pieces(text, steps)
    is_last = place >= len(pieces)
    at = pieces[-1].end if is_last else pieces[place].start
    if (indent := pieces[0].indent) is None:
        comma = text[pieces[0].end : pieces[1].start] if len(pieces) > 1 else ", "
        return at, at, comma + piece.text if is_last else piece.text + comma
    lines = piece.text if piece.indent is not None else "- " + piece.text.replace("\n", "\n  ") + "\n"
    shift = indent - (piece.indent or 0)
    pattern = r"^(?=.)" if shift >= 0 else rf"^ {{0,{-shift}}}"
    return at, at, re.sub(pattern, " " * shift, lines, flags=re.MULTILINE)


def _pieces(text: str, steps: Span) -> list[_Piece]:
    assert steps.items
    if steps.is_flow:
        return [_Piece(text[item.start : item.end], None, item.start, item.end) for item in steps.items]
    pieces, floor = list[_Piece](), line_start(text, steps.start)
    for item in steps.items:
        dash = _DASH.search(text, floor)
        if dash is None:
            raise InvalidInput("This list's lines end in an unusual way; edit the text.")
        start, end, indent = dash.start(), line_end(text, item.end), len(dash[1])
        while _is_comment(text, above := line_start(text, start - 1)) and (not pieces or above >= floor):
            start = above
        while _is_comment(text, end) and column_of(text, text.index("#", end)) > indent:
            end = line_end(text, end)
        pieces.append(_Piece(text[start:end], indent, start, end))
        floor = end
    return pieces


def _is_comment(text: str, start: int) -> bool:
    return text[start : line_end(text, start)].lstrip(" ").startswith("#")
