"""Working an expression out, and saying what its sides were."""

import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Context, Decimal, DecimalException, localcontext
from typing import Any

from devices.actions.checks import number_in
from devices.actions.switches import TRUTHS
from devices.errors import StepFailed
from devices.screen.text import fold, quoted
from recordings.scope import Numeral, Scope
from recordings.steps.expression.syntax import COMPARISONS, Term

Value = Decimal | str | bool

_NUMBER = re.compile(r"\s*[-+]?[0-9]{1,40}(\.[0-9]{1,40})?\s*")
_ARITHMETIC = Context(prec=100, Emax=1000, Emin=-1000, rounding=ROUND_HALF_UP)
_OF_NUMBERS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "negative": operator.neg,
    "abs": abs,
    "round": lambda number, places: number.quantize(Decimal(1).scaleb(-places)),
}
_OF_TEXT: dict[str, Callable[..., Any]] = {
    "len": lambda text: Decimal(len(text)),
    "lower": str.lower,
    "trim": str.strip,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}
_LOGIC = ("and", "or", "not")
_QUESTIONS = (*COMPARISONS, *_LOGIC, "starts_with", "ends_with", "truth")
_MOST_DIGITS_SHOWN = 30


def flaw_of(term: Term, is_question: bool = True) -> str | None:
    """What is sure to go wrong, whatever the values are."""
    if is_question and term.kind not in (*_QUESTIONS, "name"):
        return f"`{term.source}` is not true or false; compare it with something."
    for part in term.parts if term.kind in _OF_NUMBERS else ():
        is_text = part.kind == "text" and "${" not in part.source and not _NUMBER.fullmatch(part.source[1:-1])
        if is_text or part.kind in _QUESTIONS:
            return f'`{part.source}` is not a number; to join text, write "${{first}} ${{second}}".'
    return next(filter(None, (flaw_of(part, term.kind in _LOGIC) for part in term.parts)), None)


class Evaluation:
    """Every value is text until arithmetic or a number beside it needs more. Nothing else is converted."""

    def __init__(self, whole: Term, scope: Scope, mask: Callable[[str], str]) -> None:
        self._scope, self._mask = scope, mask
        self._sides: dict[str, str] = {}
        with localcontext(_ARITHMETIC):
            self.holds = self._truth(whole)

    @property
    def sides(self) -> str:
        """Such as: `total` is 17.45, `price + 4.95` is 17.50."""
        return ", ".join(f"`{source}` is {shown}" for source, shown in self._sides.items())

    def _value(self, term: Term) -> Value:
        kind, parts = term.kind, term.parts
        match kind:
            case "number" if not parts:
                return Decimal(term.source)
            case "number":
                return self._number_within(parts[0])
            case "text":
                return self._scope.text(term.source[1:-1])
            case "truth":
                return TRUTHS[term.source.lower()]
            case "name":
                value = self._scope.value_of(term.name)
                return Decimal(value) if isinstance(value, Numeral) else value
            case "and" | "or":
                return (all if kind == "and" else any)(map(self._truth, parts))
            case "not":
                return not self._truth(parts[0])
            case "==" | "!=":
                return self._equal(*parts) == (kind == "==")
            case "in" | "not in":
                return self._within(*parts) == (kind == "in")
        values = [self._side(part) if kind in _QUESTIONS else self._value(part) for part in parts]
        try:
            if kind in _OF_TEXT:
                result: Value = _OF_TEXT[kind](*map(_text, values))
            else:
                result = _OF_NUMBERS[kind](*map(self._number, parts, values))
        except DecimalException:
            raise StepFailed(f"`{term.source}` divides by zero, or gives too large a number.") from None
        return result

    def _side(self, term: Term) -> Value:
        value = self._value(term)
        if any(term.names()):
            self._sides[term.source] = self._shown(term, value)
        return value

    def _equal(self, left: Term, right: Term) -> bool:
        terms, values = (left, right), (self._side(left), self._side(right))
        for kind, convert in ((bool, self._as_truth), (Decimal, self._number)):
            if any(isinstance(value, kind) for value in values):
                return len(set(map(convert, terms, values))) == 1
        return values[0] == values[1]

    def _within(self, part: Term, whole: Term) -> bool:
        if whole.kind == "list":
            return any(self._equal(part, item) for item in whole.parts)
        return _text(self._side(part)) in _text(self._side(whole))

    def _truth(self, term: Term) -> bool:
        return self._as_truth(term, self._side(term) if term.kind == "name" else self._value(term))

    def _as_truth(self, term: Term, value: Value) -> bool:
        if (truth := TRUTHS.get(fold(_text(value)))) is None:
            raise StepFailed(f"`{term.source}` is {self._shown(term, value)}, not true or false.")
        return truth

    def _number(self, term: Term, value: Value) -> Decimal:
        if isinstance(value, Decimal) or (isinstance(value, str) and _NUMBER.fullmatch(value)):
            return Decimal(value)
        raise StepFailed(
            f"`{term.source}` is {self._shown(term, value)}, not a plain number; "
            "`read` it `as: number`, or compare it with text in quotes."
        )

    def _number_within(self, term: Term) -> Decimal:
        value = self._value(term)
        try:
            return value if isinstance(value, Decimal) else number_in(_text(value))
        except StepFailed:
            shown = self._shown(term, value)
            raise StepFailed(f"`{term.source}` is {shown}, which does not hold one clear number.") from None

    def _shown(self, term: Term, value: Value) -> str:
        # What is worked out from a secret tells of it, and would slip past the mask.
        sources = (self._scope.value_of(name) for name in term.names())
        if any(self._mask(source) != source for source in sources):
            return "a secret"
        if isinstance(value, str):
            return (
                quoted(value, 200)
                if value.isprintable() and value == " ".join(value.split())
                else repr(value[:200])
            )
        text = _text(value)
        return text if len(text) <= _MOST_DIGITS_SHOWN else f"{text[:_MOST_DIGITS_SHOWN]}…"


def _text(value: Value) -> str:
    return (
        f"{value:f}"
        if isinstance(value, Decimal)
        else value
        if isinstance(value, str)
        else str(value).lower()
    )
