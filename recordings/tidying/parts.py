"""The ways in which a `read` can take one part of a label, such as the code in a message."""

import re
from collections.abc import Iterator

from recordings.templates import standing_alone
from recordings.tidying.spellings import PHONE, SHORTEST, is_amount

How = dict[str, str]
"""A `read`'s `matches` and `as`."""

_DIGITS = "[0-9]+"
_NUMBER = "[0-9]+(?:[.,][0-9]+)*"
_PRICE = f"-?[$£¥₹₩]?{_NUMBER}"
_EMAIL = r"[\w.+-]+@[\w.-]*\w"
_REFERENCE = r"\b(?=[A-Z-]*[0-9])[A-Z0-9]+(?:-[A-Z0-9]+)*\b"
_WORDS_BEFORE = re.compile(r"(?:[^\W\d]+[^\w]+)?[^\W\d]+[^\w]*$")
_WORD_AFTER = re.compile(r"[^\w]*[^\W\d]+")
_CONTEXT = 40
_MOST_PARTS = 20


def ways_to_read(label: str) -> Iterator[How]:
    """Best first. Only an amount is read as a number, since a code keeps its leading zeros only as text."""
    if is_amount(label):
        yield {"as": "number"}
    for shape in (_EMAIL, PHONE, _PRICE, _REFERENCE, _NUMBER):
        for part in list(re.finditer(standing_alone(shape), label))[:_MOST_PARTS]:
            if not _fits(shape, part[0]):
                continue
            if pattern := next((p for p in _patterns(shape, part) if _finds_only(p, part)), None):
                yield {"matches": pattern} | ({"as": "number"} if shape == _PRICE else {})


def _fits(shape: str, part: str) -> bool:
    if shape == _PRICE:
        return is_amount(part)
    if shape == PHONE:
        return not (part.isdigit() or is_amount(part))
    return len(part) > SHORTEST and (shape != _REFERENCE or any(map(str.isalpha, part)))


def _patterns(shape: str, part: re.Match[str]) -> Iterator[str]:
    label, (start, end) = part.string, part.span()
    yield _DIGITS if shape == _NUMBER and part[0].isdigit() else shape
    words_before = _WORDS_BEFORE.search(label, max(0, start - _CONTEXT), start)
    word_after = _WORD_AFTER.match(label, end, end + _CONTEXT)
    before, after = (_literal(words[0]) if words else "" for words in (words_before, word_after))
    yield from (f"{before}({shape})", f"({shape}){after}", f"{before}({shape}){after}")


def _finds_only(pattern: str, part: re.Match[str]) -> bool:
    return [found.span(found.re.groups) for found in re.finditer(pattern, part.string)] == [part.span()]


def _literal(words: str) -> str:
    return r"\s+".join(re.escape(piece).replace("\\ ", " ") for piece in re.split(r"\s*[^\S ]\s*", words))
