"""The JavaScript conditions that a macro's expressions can say too: comparisons of text."""

import re

from recordings.document import Node
from recordings.maestro.syntax import Unsupported, scalar
from recordings.maestro.variables import MARKED, NAME, SCRIPT, STRING, Variables, needs_javascript, template

_SIDE = rf"(?!(?:true|false)\b)(?:{STRING}|{NAME})"
_COMPARISON = re.compile(rf"\s*({_SIDE})\s*([=!]=)=?\s*({_SIDE})\s*(&&|\|\||$)")
_JOINS = {"&&": " and ", "||": " or ", "": ""}
_FALSE = ("", "false", "undefined", "null", "0", "0.0")


def expression_of(node: Node, key: str, variables: Variables) -> str:
    whole = SCRIPT.fullmatch(scalar(node, key).strip())
    script = whole[2].strip() if whole and not whole[1] else ""
    if script in ("undefined", "null"):
        return "false"
    if _COMPARISON.match(script):
        return _comparisons(script, variables)
    is_name = re.fullmatch(NAME, script) and script not in ("true", "false")
    # Maestro judges the text that is left, and a variable that nobody set is false.
    text = variables.value(script, "") if is_name else variables.text(node, key)
    if not MARKED.search(text):
        is_false = text.strip().lower() in _FALSE or re.fullmatch(r"\s*[-+]?(0+\.?0*|\.0+)\s*", text)
        return "false" if is_false else "true"
    return f"lower(trim({_operand(text)})) not in [{', '.join(map(_operand, _FALSE))}]"


def _comparisons(script: str, variables: Variables) -> str:
    written, position, join = "", 0, "&&"
    while join:
        if not (found := _COMPARISON.match(script, position)):
            raise needs_javascript(script)
        left, sign, right, join = found.groups()
        # A variable that nobody set equals no text, which an empty one can imitate unless that text is empty.
        default = "" if any(re.fullmatch(STRING, side) and side[1:-1] for side in (left, right)) else None
        left, right = (
            _operand(side[1:-1] if re.fullmatch(STRING, side) else variables.value(side, default))
            for side in (left, right)
        )
        written, position = f"{written}{left} {sign} {right}{_JOINS[join]}", found.end()
    return written


def _operand(marked: str) -> str:
    if MARKED.fullmatch(marked):
        return template(marked)
    quote = next((quote for quote in "'\"" if quote not in marked), None)
    if quote is None or "\n" in marked:
        raise Unsupported("An expression cannot hold text with a line break or both kinds of quote.")
    return f"{quote}{template(marked)}{quote}"
