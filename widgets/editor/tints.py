"""Colours for a macro's text and for a diff."""

import re

from PySide6.QtGui import QSyntaxHighlighter, QTextDocument

from widgets.look.theme import Tone, colour

_QUOTED = r"""(?<![^\s\[{,])(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')"""
Rules = tuple[tuple[re.Pattern[str], dict[str, Tone]], ...]
MACRO: Rules = (
    (
        re.compile(
            rf"(?P<quoted>{_QUOTED})|(?P<comment>(?<!\S)#.*)|(?P<key>\b\w+(?=:(?:\s|$)))|(?P<dash>^ *-)"
        ),
        {"quoted": "good", "comment": "muted", "key": "accent", "dash": "muted"},
    ),
    (re.compile(r"(?P<value>(?<!\$)\$\{[\w. ]+\})"), {"value": "warning"}),
)
DIFF: Rules = (
    (
        re.compile(r"(?P<head>^@@.*)|(?P<new>^\+.*)|(?P<old>^-.*)"),
        {"head": "muted", "new": "good", "old": "bad"},
    ),
)
_LONGEST_TINTED = 2000


def units(text: str) -> int:
    """Its length as Qt counts, in which an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Tints(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument, rules: Rules) -> None:
        super().__init__(document)
        self._rules = rules

    def highlightBlock(self, text: str) -> None:
        for pattern, tones in self._rules:
            for found in pattern.finditer(text[:_LONGEST_TINTED]):
                tone = tones[str(found.lastgroup)]
                self.setFormat(units(text[: found.start()]), units(found[0]), colour(tone))
