"""An expression in a macro: loading it, and checking it before the run."""

from devices.errors import InvalidInput
from recordings.document import Node, blamed
from recordings.fields import text_of
from recordings.scope import Scope
from recordings.steps.expression.evaluation import flaw_of
from recordings.steps.expression.syntax import Term, parse


def expression_of(node: Node, key: str) -> Term:
    text = text_of(node, key)
    with blamed(node.source, node.line):
        term = parse(text)
    if flaw := flaw_of(term):
        raise node.error(flaw)
    return term


def check_names(term: Term, scope: Scope) -> None:
    for name in term.names():
        try:
            scope.value_of(name)
        except InvalidInput as error:
            raise InvalidInput(f"{error}" + ("" if "." in name else " Text goes between quotes.")) from None
