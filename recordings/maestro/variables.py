"""Maestro's `${…}` and `env`, as a macro's references and parameters."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from recordings.document import Node
from recordings.fields import code, map_of
from recordings.maestro.syntax import Unsupported, scalar
from recordings.templates import escape

COPIED = "copied_text"
STRING = r"""(?:"[^"\\]*"|'[^'\\]*')"""
NAME = r"(?:maestro\.copiedText|[A-Za-z_][A-Za-z0-9_]*)"
SCRIPT = re.compile(r"(\\?)\$\{([^$]*)\}")
"""As in Maestro, an expression runs to the last brace before the next `$`."""

# While text is converted, a reference stands between two non-characters, where no regex can mistake it.
MARKED = re.compile("\ufdd0([^\ufdd1]*)\ufdd1")
_FALLBACK = re.compile(rf"({NAME})\s*\|\|\s*({STRING}|0|[1-9][0-9]*)")
_OF_JAVASCRIPT = ("undefined", "null", "NaN", "Infinity", "output", "maestro", "http", "faker", "this")
_BUILT_IN = ("MAESTRO_DEVICE_UDID", "MAESTRO_SHARD_ID", "MAESTRO_SHARD_INDEX")


def mark(name: str) -> str:
    return f"\ufdd0{name}\ufdd1"


def template(marked: str) -> str:
    """As a macro writes it."""
    return MARKED.sub(r"${\1}", escape(marked).replace("$\ufdd0", "${$}\ufdd0"))


def needs_javascript(script: str) -> Unsupported:
    return Unsupported(f"{code(f'${{{script}}}')} needs JavaScript.")


class Variables:
    """What one flow defines and refers to. In Maestro a sub-flow sees its caller's variables."""

    def __init__(self, file_stem: str) -> None:
        self.params: dict[str, str | None] = {}
        """Each default as marked text; None if it must be given."""
        self.own: set[str] = set()
        """Those that the flow's `env` sets, whatever its caller says."""
        self.in_patterns: set[str] = set()
        """Those whose values Maestro would read as regular expressions."""
        self.copied: str | None = mark(COPIED)
        """What `pasteText` types; None if only a sub-flow knows."""
        self.has_read = False
        self._never_empty: set[str] = set()
        self._local = {"MAESTRO_FILENAME": file_stem}

    def define(self, name: str, node: Node, siblings: dict[str, Node]) -> None:
        """An entry of the flow's `env`. All of them are worked out before any is set."""
        if not re.fullmatch(r"\w+", name) or not re.fullmatch(NAME, name):
            raise Unsupported(f"{code(name)} cannot name a parameter.")
        whole = SCRIPT.fullmatch(scalar(node, name))
        value = self.text(node, name)
        if whole and value == mark(name):
            if self.params.get(name):
                self._never_empty.add(name)
            return
        if late := siblings.keys() & set(MARKED.findall(value)):
            raise Unsupported(
                f"{code(name)} refers to the caller's {code(min(late))}, which this flow hides."
            )
        self.params[name] = value
        self.own.add(name)

    def given(self, env: Node | None) -> dict[str, str]:
        entries = map_of(env, "`env`") if env else {}
        return {name: self.text(node, name) for name, node in entries.items()}

    @contextmanager
    def within(self, values: dict[str, str]) -> Iterator[None]:
        """These values are written out wherever the commands inside refer to them."""
        outer, self._local = self._local, self._local | values
        try:
            yield
        finally:
            self._local = outer

    def text(self, node: Node, key: str) -> str:
        """The node's text, with its references marked."""
        text = scalar(node, key)
        if re.search("[\ufdd0\ufdd1]", text):
            raise node.error(f"{code(key)} holds a Unicode non-character; take it out.")
        return SCRIPT.sub(lambda found: found[0][1:] if found[1] else self._evaluate(found[2].strip()), text)

    def constant(self, node: Node, key: str) -> str:
        """For a place where a macro takes no parameter."""
        text = self.known(self.text(node, key))
        if MARKED.search(text):
            raise Unsupported(f"{code(key)} comes from a variable, and a macro needs its value.")
        return text.strip()

    def known(self, marked: str) -> str:
        """With the values that the flow fixes written out."""
        return MARKED.sub(
            lambda found: self.params[found[1]] or "" if found[1] in self.own else found[0], marked
        )

    def value(self, name: str, default: str | None = None) -> str:
        """A variable as marked text. `default` stands in if nobody gives it a value."""
        if name in ("maestro.copiedText", COPIED):
            if self.copied is None:
                raise Unsupported("The text was copied in a sub-flow, and a sub-macro keeps its variables.")
            if self.copied == mark(COPIED) and not self.has_read:
                self.params.setdefault(COPIED, "")
            return self.copied
        if name in self._local:
            return self._local[name] or default or ""
        if name in self.own:
            return mark(name) if self.params[name] else default or ""
        if name in _OF_JAVASCRIPT:
            raise needs_javascript(name)
        if name in _BUILT_IN:
            raise Unsupported(f"Tapdeck has no {code(name)}.")
        if self.params.get(name) is None:
            self.params[name] = default
        elif default not in (None, self.params[name]) and name not in self._never_empty:
            raise Unsupported(f"{code(name)} has two different defaults, and a parameter has one.")
        return mark(name)

    def _evaluate(self, script: str) -> str:
        if re.fullmatch(STRING, script):
            return script[1:-1]
        if re.fullmatch("|true|false|0|[1-9][0-9]{0,14}", script):
            return script
        if re.fullmatch(NAME, script):
            return self.value(script)
        if (found := _FALLBACK.fullmatch(script)) and "." not in found[1]:
            return self.value(found[1], self._evaluate(found[2]))
        raise needs_javascript(script)
