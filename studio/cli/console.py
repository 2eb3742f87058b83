"""All that is printed: data on stdout, and messages on stderr."""

import codecs
import errno
import io
import json
import os
import sys
from collections.abc import Callable
from typing import Literal, TextIO

from devices.errors import InvalidInput
from studio.reports.plain import plain

Tone = Literal["good", "warn", "bad", "dim", "bold"]
_CODES: dict[Tone, int] = {"good": 32, "warn": 33, "bad": 31, "dim": 2, "bold": 1}
_IN_ASCII = {"“": '"', "”": '"', "’": "'", "…": "...", "·": "-", "–": "-", "→": "->", "✓": "+", "✕": "x"}


def _respell(error: UnicodeError) -> tuple[str, int]:
    """For a console whose encoding lacks some characters."""
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(c) or c.encode("unicode_escape").decode() for c in missing), error.end


class Console:
    def __init__(self) -> None:
        self.mask: Callable[[str], str] = str
        """Hides secrets, once there is a session that knows them."""
        codecs.register_error("tapdeck", _respell)
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="tapdeck")
        on_terminal = sys.stderr is not None and sys.stderr.isatty()
        # The old Windows console would print the codes themselves.
        understands = os.environ.get("TERM", "dumb") != "dumb" or "WT_SESSION" in os.environ
        self._colours = on_terminal and understands and not os.environ.get("NO_COLOR")

    def out(self, text: str) -> None:
        _write(sys.stdout, plain(self.mask(text)) + "\n")

    def json(self, document: object) -> None:
        """One line. The caller masks its text, since masking the whole could break the syntax."""
        self.json_text(json.dumps(document) + "\n")

    def json_text(self, text: str) -> None:
        _write(sys.stdout, text)

    def say(self, *parts: str | tuple[Tone, str], end: str = "\n") -> None:
        _write(sys.stderr, "".join(map(self._painted, parts)) + end)

    def error(self, sentence: str) -> None:
        self.say(("bad", sentence))

    def flush(self) -> None:
        _write(sys.stdout, "")

    def _painted(self, part: str | tuple[Tone, str]) -> str:
        if isinstance(part, str):
            return plain(self.mask(part))
        tone, text = part[0], self._painted(part[1])
        return f"\x1b[{_CODES[tone]}m{text}\x1b[0m" if self._colours else text


def _write(stream: TextIO | None, text: str) -> None:
    if stream is None:
        return
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        # The reader has gone, as `head` does. The run goes on, and still writes its results.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno not in (errno.EPIPE, errno.EINVAL, errno.EIO):
            raise InvalidInput(f"The output could not be written: {error.strerror}.") from None
