"""Picking one value out of a JSON reply, by a path such as `$.items[0].code`."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from devices.errors import InvalidInput
from devices.screen.text import quoted
from recordings.scope import Numeral

_PART = re.compile(r"""\.([^\s.\[\]*$]+)|\[(-?[0-9]{1,9})\]|\['([^']*)'\]|\["([^"]*)"\]""")
_PLAIN_NUMBER = re.compile(r"-?\d{1,40}(\.\d{1,40})?([eE][-+]?\d{1,2})?")


@dataclass(frozen=True)
class JsonPath:
    source: str
    parts: tuple[str | int, ...]

    def value_in(self, document: Any) -> str | None:
        """None if it is absent or null, or is a list or a map."""
        for part in self.parts:
            if (
                isinstance(document, list)
                and isinstance(part, int)
                and -len(document) <= part < len(document)
            ):
                document = document[part]
            else:
                document = document.get(part) if isinstance(document, dict) else None
        if isinstance(document, bool):
            return str(document).lower()
        # JSON can spell half of an emoji, which no file or phone takes.
        is_text = type(document) is str
        return document.encode(errors="replace").decode() if is_text else _numeral(document)


def parse_path(text: str) -> JsonPath:
    if not re.fullmatch(rf"\$(?:{_PART.pattern})*", text):
        raise InvalidInput(f"{quoted(text)} is not a path; write one like `$.code` or `$.items[0].code`.")
    parts = (int(part[2]) if part[2] else part[part.lastindex or 0] for part in _PART.finditer(text, 1))
    return JsonPath(text, tuple(parts))


def document_of(content: bytes, text: str) -> Any:
    """A reply that is not JSON is one text, which `$` gives."""
    try:
        return json.loads(content, parse_int=Numeral, parse_float=Numeral, parse_constant=str)
    except (ValueError, RecursionError):
        return text.strip()


def _numeral(value: object) -> str | None:
    if not isinstance(value, Numeral):
        return None
    return Numeral(f"{Decimal(value):f}") if _PLAIN_NUMBER.fullmatch(value) else str(value)
