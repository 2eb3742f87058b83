"""Parsing an expression. Nothing in it can reach Python: it has no attributes, and only listed functions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from devices.errors import InvalidInput
from devices.screen.text import quoted
from recordings.fields import code, likely, listed
from recordings.templates import NAME, names_in

LONGEST = 2000
MOST_PARTS = 200
DEEPEST = 20
ARITIES = {
    "number": 1, "len": 1, "lower": 1, "trim": 1, "abs": 1, "round": 2, "starts_with": 2, "ends_with": 2,
}  # fmt: skip
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in", "not in")

_VARIABLE = rf"{NAME}(?:\.\w+)?"
_TOKEN = re.compile(
    rf"""\s*(?:
    (?P<number>[0-9]+(?:\.[0-9]+)?(?![\w.])|\.[0-9]+(?![\w.]))
    |(?P<text>"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’)
    |(?P<truth>(?:true|false|True|False)\b)
    |(?P<sign>(?:not\s+in|and|or|not|in)\b|[=!]=(?!=)|[<>]=?|[-+*/%(),\[\]])
    |(?P<name>\$\{{\ *{_VARIABLE}\ *\}}|{_VARIABLE})
    |(?P<stray>[=!&|]+|\S+))""",
    re.VERBOSE,
)
_MEANT = {"=": "==", "===": "==", "!==": "!=", "&&": "and", "&": "and", "||": "or", "|": "or", "!": "not"}


@dataclass(frozen=True)
class Term:
    kind: str
    """`number`, `text`, `truth`, `name`, `list`, `negative`, an operator, or a function's name."""
    source: str
    parts: tuple["Term", ...] = ()

    @property
    def name(self) -> str:
        return self.source.strip("${} ")

    def names(self) -> Iterator[str]:
        """The values that it refers to."""
        if self.kind == "name":
            yield self.name
        elif self.kind == "text":
            yield from names_in(self.source)
        for part in self.parts:
            yield from part.names()


def parse(text: str) -> Term:
    if len(text) > LONGEST:
        raise InvalidInput(f"This expression is over the limit of {LONGEST:,} characters.")
    return _Parser(text.strip()).whole()


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = list(_TOKEN.finditer(text))
        self._at = self._depth = 0

    def whole(self) -> Term:
        if len(self._tokens) > MOST_PARTS:
            raise InvalidInput(f"This expression is over the limit of {MOST_PARTS} parts.")
        term = self._either()
        if self._at < len(self._tokens):
            raise self._unexpected("an operator")
        return term

    def _either(self) -> Term:
        return self._chain(("or",), lambda: self._chain(("and",), self._denial))

    def _denial(self) -> Term:
        start = self._at
        return (
            self._term("not", start, self._nested(self._denial)) if self._take("not") else self._comparison()
        )

    def _comparison(self) -> Term:
        start, left = self._at, self._sum()
        if not (sign := self._take(*COMPARISONS)):
            return left
        term = self._term(
            sign, start, left, self._list() if "in" in sign and self._take("[") else self._sum()
        )
        if self._take(*COMPARISONS):
            raise InvalidInput(f"{quoted(self._text)} chains comparisons; join them with `and`.")
        return term

    def _list(self) -> Term:
        start = self._at - 1
        return self._term("list", start, *self._items("]"))

    def _sum(self) -> Term:
        return self._chain(("+", "-"), lambda: self._chain(("*", "/", "%"), self._value))

    def _value(self) -> Term:
        start = self._at
        if self._take("-"):
            return self._term("negative", start, self._nested(self._value))
        if self._take("("):
            inner = self._nested(self._either)
            self._require(")")
            return inner
        kind = self._tokens[start].lastgroup if start < len(self._tokens) else None
        if kind is None or kind in ("sign", "stray"):
            raise self._unexpected("a value")
        self._at += 1
        term = self._term(kind, start)
        if kind == "number" and re.match(r"0\d", term.source):
            raise InvalidInput(f"{term.source} starts with a zero; put it in quotes if it is text.")
        if kind == "text":
            names_in(term.source)
        return self._call(term.source, start) if kind == "name" and self._take("(") else term

    def _call(self, name: str, start: int) -> Term:
        if name not in ARITIES:
            fix = likely(name, ARITIES) or f"use {listed(ARITIES)}."
            raise InvalidInput(f"{code(name)} is not a function; {fix}")
        arguments = self._items(")")
        if len(arguments) != ARITIES[name]:
            raise InvalidInput(f"`{name}` takes {'one value' if ARITIES[name] == 1 else 'two values'}.")
        return self._term(name, start, *arguments)

    def _items(self, closing: str) -> list[Term]:
        items = [self._nested(self._either)]
        while self._take(","):
            items.append(self._nested(self._either))
        self._require(closing)
        return items

    def _chain(self, signs: tuple[str, ...], operand: Callable[[], Term]) -> Term:
        start, term = self._at, operand()
        while sign := self._take(*signs):
            term = self._term(sign, start, term, operand())
        return term

    def _nested(self, inner: Callable[[], Term]) -> Term:
        self._depth += 1
        if self._depth > DEEPEST:
            raise InvalidInput(f"This expression is nested beyond the limit of {DEEPEST} levels.")
        term = inner()
        self._depth -= 1
        return term

    def _term(self, kind: str, start: int, *parts: Term) -> Term:
        source = self._text[self._tokens[start].start() : self._tokens[self._at - 1].end()]
        return Term(kind, source.strip(), parts)

    def _take(self, *signs: str) -> str | None:
        sign = (
            " ".join((self._tokens[self._at]["sign"] or "").split()) if self._at < len(self._tokens) else ""
        )
        self._at += sign in signs
        return sign if sign in signs else None

    def _require(self, sign: str) -> None:
        if not self._take(sign):
            raise self._unexpected(f"`{sign}`")

    def _unexpected(self, wanted: str) -> InvalidInput:
        whole = quoted(self._text)
        if self._at == len(self._tokens):
            return InvalidInput(f"{whole} ends where it needs {wanted}.")
        found = self._tokens[self._at][0].strip()
        if meant := _MEANT.get(found) or (found.lower() in ("and", "or", "in") and found.lower()):
            fix = f"write `{meant}`" if meant != found else f"it needs {wanted} first"
        elif found == "," or found[0] in "$€£0123456789":
            fix = "write a number plainly, as 1234.50"
        else:
            fix = f"it needs {wanted} there, and text goes between a pair of quotes"
        return InvalidInput(f"{whole} cannot have {code(found)}; {fix}.")
