"""Where a value from a screen stands in typed text, however it was spelt there."""

import re
from collections.abc import Iterator
from decimal import Decimal

from recordings.templates import standing_alone

Span = tuple[int, int]

DATA = re.compile(r"\d|\w@\w")
PHONE = r"\+?\(?[0-9][0-9 ().-]{5,}[0-9]"
SHORTEST = 3
"""In letters and digits. Anything shorter turns up by chance."""

_SHORTEST_REFORMATTED, _SHORTEST_PHONE = 5, 7
_GAP = r"[\s()./_\u2010-\u2015-]{0,3}"
_OPENING = r"(?:\((?=\w+\) ?\w))?"
"""An opening bracket belongs to a value only if the value closes it."""
_AMOUNT = re.compile(r"[$€£¥₹₩₽₺]|\d[,'’]\d|(?<![\d.])\d+\.\d\d?(?!\.?\d)")
_COUNTRY = re.compile(r"\+[0-9]{1,3}[ (.-]{1,2}$")
_NUMERAL = re.compile(standing_alone(r"-?(?:[1-9][0-9]*|0)(?:\.[0-9]+)?"))


def is_amount(text: str) -> bool:
    """Whether its punctuation has a meaning, so that it cannot stand in for another spelling."""
    return bool(_AMOUNT.search(text))


def span_of(value: str | Decimal, text: str) -> Span | None:
    if isinstance(value, Decimal):
        equal = (found for found in _NUMERAL.finditer(text) if Decimal(found[0]) == value)
        return next((found.span() for found in equal if sum(map(str.isdigit, found[0])) >= SHORTEST), None)
    matches = (re.search(standing_alone(pattern), text) for pattern in _patterns(value.strip()))
    # After a country code that is not its own, it is another number.
    spans = (found.span() for found in matches if found and not _COUNTRY.search(text, 0, found.start()))
    return next(spans, None)


def _patterns(value: str) -> Iterator[str]:
    letters = re.findall(r"[^\W_]", value)
    if len(letters) < SHORTEST:
        return
    may_be_reformatted = len(letters) >= _SHORTEST_REFORMATTED and DATA.search(value) and not is_amount(value)
    if may_be_reformatted:
        yield from _dialled(re.sub(r"[\s\u2010-\u2015]", " ", re.sub("[\u200e\u202a-\u202e]", "", value)))
    yield re.escape(value)
    if may_be_reformatted:
        yield rf"\+?{_OPENING}{_GAP.join(letters)}"


def _dialled(value: str) -> Iterator[str]:
    """A phone number, with or without its country code or its trunk prefix."""
    if not re.fullmatch(PHONE, value):
        return
    digits = re.sub(r"\D", "", value.replace("(0)", ""))
    if value.startswith(("+", "00")):
        digits = digits.removeprefix("00")
        readings = [(rf"(?:\+|00 ?)?{digits[:size]}", digits[size:]) for size in (1, 2, 3)]
    else:
        readings = [(r"(?:\+|00 ?)[0-9]{1,3}", re.sub(r"^(0|[18](?=\d{10}$))", "", digits))]
    for country, national in readings:
        if len(national) >= _SHORTEST_PHONE:
            prefix = rf"(?:{country}{_GAP}(?:0{_GAP})?|{_OPENING}0|[18][.-]?|[18] (?=\())?"
            yield prefix + _OPENING + _GAP.join(national)
