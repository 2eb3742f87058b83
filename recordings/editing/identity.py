"""Telling which step is which from one version of a text to the next."""

import json
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import count

from recordings.steps.base import Step


def signature(step: Step) -> str:
    """What it does, less its place and the steps inside it."""
    return json.dumps(step.body() | step.settings.written(), default=str)


class Identities:
    """A step keeps its key when it is edited or moved, and gets it back after an undo or a paste."""

    def __init__(self) -> None:
        self._numbers = count()
        self._known: list[tuple[str, int]] = []
        self._gone: dict[int, str] = {}

    def follow(self, signatures: Sequence[str], keys: Sequence[int | None] = ()) -> list[int]:
        """The keys of the next version's steps. An edit that knows them, as a move does, gives them."""
        found = list(keys) or self._recognised(signatures)
        now = [next(self._numbers) if key is None else key for key in found]
        self._gone |= {key: text for text, key in self._known}
        for key in now:
            self._gone.pop(key, None)
        self._known = list(zip(signatures, now, strict=True))
        return now

    def _recognised(self, signatures: Sequence[str]) -> list[int | None]:
        known, keys = self._known, list[int | None]([None] * len(signatures))
        changes = SequenceMatcher(None, [text for text, _ in known], signatures).get_opcodes()
        for kind, old, _, new, end in changes:
            if kind == "equal":
                keys[new:end] = [key for _, key in known[old : old + end - new]]
        taken, spare = set(keys), dict[str, list[int]]()
        for key, text in (*self._gone.items(), *((key, text) for text, key in reversed(known))):
            if key not in taken:
                spare.setdefault(text, []).append(key)
        for place, text in enumerate(signatures):
            if keys[place] is None and spare.get(text):
                keys[place] = spare[text].pop()
        # What is left of each changed stretch was edited in place; a step that kept its verb comes first.
        taken = set(keys)
        for _, old, old_end, new, end in changes:
            left = [(text, key) for text, key in known[old:old_end] if key not in taken]
            for by_verb in (True, False):
                for place in (place for place in range(new, end) if keys[place] is None):
                    verb = signatures[place].partition(":")[0] + ":" if by_verb else ""
                    if match := next((entry for entry in left if entry[0].startswith(verb)), None):
                        left.remove(match)
                        keys[place] = match[1]
        return keys
