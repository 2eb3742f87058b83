"""Maestro reads each text and id as a Java regex, in any case, that must match the whole."""

import re
import warnings

from devices.screen.text import quoted
from recordings.maestro.syntax import Unsupported

_SPECIAL = re.compile(r"[\\.^$*+?()\[\]{}|]")
_LITERAL = re.compile(r"(?:\\[^A-Za-z0-9]|[^\\.^$*+?()\[{|])*")
_PIECE = re.compile(
    r"\\Q(?P<quoted>.*?)(?:\\E|\Z)|(?P<java>\\[pPhHRXGVvekcZ]|\\x\{)|\\."
    r"|(?P<set>\[\^?\]?(?:\\.|[^\]\\])*\]?)|\(\?<(?=[A-Za-z])|\{[0-9]+(?:,[0-9]*)?\}|.",
    re.DOTALL,
)
_RESPELT = {"(?<": "(?P<", r"\z": r"\Z"}
_JAVA_IN_SET = re.compile(r"\[|&&|\\[pPhHVvecQ]")
_ON_NO_SCREEN = re.compile(r"\.[*+]|\\[^A-Za-z0-9]|\\[dswDSW](?![A-Za-z])")
"""Signs of a pattern that no label would equal letter for letter."""
_PRICE = re.compile(r"[^\\|(\[]*\$[0-9][^\\|?*{]*")
"""As a regex it finds nothing, since no digit follows the end of a line."""


def text_filter(pattern: str) -> dict[str, str]:
    """The plainest of `text`, `contains` and `matches` that finds the same labels."""
    regex = _for_python(pattern)
    if regex is None or _PRICE.fullmatch(pattern):
        return {"text": pattern}
    if _LITERAL.fullmatch(regex):
        return {"text": _unescaped(regex)}
    inner = regex[2:-2]
    if regex == f".*{inner}.*" and _LITERAL.fullmatch(inner) and inner and inner == inner.strip():
        return {"contains": _unescaped(inner)}
    # Maestro also takes a label that equals the pattern, which is how `Total (2)` finds itself.
    finds_itself = _ON_NO_SCREEN.search(pattern) or set(_SPECIAL.findall(pattern)) == {"."}
    return {"matches": _flagged(regex if finds_itself else f"{regex}|{_escaped(pattern)}", pattern)}


def id_filter(pattern: str) -> dict[str, str]:
    regex = _for_python(pattern)
    if regex is None:
        return {"id": pattern}
    # The dots of a package's name are no wildcards.
    if _LITERAL.fullmatch(re.sub(r"(?<=\w)\.(?=\w)", "_", regex)):
        return {"id": _unescaped(regex)}
    return {"id_matches": _flagged(regex, pattern)}


def is_meant_as_regex(value: str) -> bool:
    return bool(_ON_NO_SCREEN.search(value) or re.search(r"\S\|\S", value))


def _for_python(pattern: str) -> str | None:
    """None if Java would not compile it, and so Maestro takes it literally."""
    foreign = Unsupported(f"{quoted(pattern)} uses a part of Java's regular expressions that Python's lack.")
    regex = ""
    for piece in _PIECE.finditer(re.sub(r"^\(\?[ismu]+\)", "", pattern)):
        if piece["java"] or _JAVA_IN_SET.search(re.sub(r"\\[^A-Za-z]", "", (piece["set"] or "")[1:])):
            raise foreign
        if piece[0] == "{":
            return None
        regex += _RESPELT.get(piece[0], piece[0]) if piece["quoted"] is None else _escaped(piece["quoted"])
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(f"(?i){regex}" if not re.match(r"\(\?[a-z]+\)", regex) else f"(?:{regex})")
    except re.error as error:
        if re.search("look-behind|flag|missing :", error.msg):
            raise foreign from None
        return None
    except (OverflowError, RecursionError):
        raise Unsupported(f"{quoted(pattern)} is too large a regular expression.") from None
    return regex


def _flagged(regex: str, pattern: str) -> str:
    return f"(?im){regex}" if re.search(r"(?<![\\\[])[$^]", pattern) else f"(?i){regex}"


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _unescaped(regex: str) -> str:
    return re.sub(r"\\(.)", r"\1", regex, flags=re.DOTALL)
