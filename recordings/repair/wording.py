"""Whether two labels say the same thing."""

import re
from collections.abc import Set
from enum import IntEnum
from functools import lru_cache

from rapidfuzz.distance import Indel

from devices.screen.text import fold


class Wording(IntEnum):
    CONTRARY = 0
    """Opposites, or different numbers."""
    UNRELATED = 1
    EXTENDED = 2
    """One has a word or two more, or another count in brackets."""
    REWORDED = 3
    """Another spelling, or a usual synonym."""
    SAME = 4


# Scripts that have no spaces count each character as a word. A sign that stands alone is one too.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\d+|[^\s\d!-/:-@\[-`{-~\u2000-\u206f\u3000-\u9fff]+")
_AMOUNT = re.compile(r"[-+−$€£¥<>]?\d+(?:[.,:]\d+)*[+%]?")
_BADGE = re.compile(r"(?<=[^\W\d]) ?\(\d+\+?\)$")
"""The count in "Inbox (3)"."""
_LEAST_SPELLING_LIKENESS = 0.85
_FILLERS = frozenset({"the", "an", "my", "your", "our", "please", "now", "and", "to"})
_SYNONYMS = {
    "sign in": "log in|login|signin|log on",
    "sign out": "log out|logout|signout|log off",
    "sign up": "signup|register|create account",
    "next": "continue|proceed",
    "ok": "okay|got it",
    "cart": "basket|bag",
    "settings": "preferences",
    "email": "e mail|email address|e mail address",
    "back": "navigate up|go back",
    "close": "dismiss",
    "retry": "try again",
    "on": "enabled",
    "off": "disabled",
}
_USUAL_WORD = {other: usual for usual, others in _SYNONYMS.items() for other in others.split("|")}
_SYNONYM = re.compile(rf"\b(?:{'|'.join(sorted(_USUAL_WORD, key=len, reverse=True))})\b")
# Any two words of one group exclude each other.
_OPPOSITES = [
    frozenset(group.split())
    for group in (
        *("in up out", "on off", "up down", "left right", "yes no", "next previous prev back", "first last"),
        *("add remove delete", "save discard delete", "keep discard delete remove", "open close"),
        *("show hide", "start stop", "play pause stop", "resume pause", "enable disable", "buy sell"),
        *("accept decline reject", "allow deny block", "ok cancel", "confirm cancel", "next cancel skip"),
        *("save cancel", "more less fewer", "increase decrease", "expand collapse", "import export"),
        *("upload download", "send receive request", "join leave", "undo redo", "min max", "am pm"),
        *("public private", "light dark", "old new", "deposit withdraw", "ascending descending"),
        *("monthly yearly annual weekly daily", "today tomorrow yesterday", "ja nein", "oui non", "sí no"),
        *(
            "anmelden abmelden",
            "ein aus",
            "开 关",
            "是 否",
            "上 下",
            "入 出",
            "买 卖",
            "да нет",
            "войти выйти",
        ),
    )
]
_NEGATING_PREFIXES = ("un", "dis", "de", "dé", "des", "non", "in", "не")
# With or without one of these, a label means something else.
_DECISIVE = frozenset(
    {"not", "no", "don", "dont", "never", "without", "all", "only", "always", "cancel", "stop", "undo"}
    | {
        "nicht",
        "kein",
        "alle",
        "pas",
        "sans",
        "tout",
        "não",
        "sin",
        "todo",
        "не",
        "все",
        "不",
        "未",
        "消",
        "全",
    }
)


@lru_cache(maxsize=16_384)
def words_of(label: str) -> tuple[str, ...]:
    """Its words in their usual form, less those that carry no meaning."""
    words = _WORD.findall(fold(label))
    # The "a" of "Plan A" is no article.
    kept = [w for n, w in enumerate(words, 1) if w not in _FILLERS and (w != "a" or n == len(words))]
    return tuple(_SYNONYM.sub(lambda found: _USUAL_WORD[found[0]], " ".join(kept or words)).split())


@lru_cache(maxsize=16_384)
def compare(one: str, other: str) -> Wording:
    if fold(one) == fold(other):
        return Wording.SAME
    ours, theirs = words_of(one), words_of(other)
    if not (ours and theirs):
        return Wording.UNRELATED if ours or theirs else Wording.CONTRARY
    if _amounts_differ(one, other):
        recounted = _BADGE.sub("", fold(one)) == _BADGE.sub("", fold(other))
        return Wording.EXTENDED if recounted else Wording.CONTRARY
    if "".join(ours) == "".join(theirs):
        return Wording.REWORDED
    lost, gained = set(ours) - set(theirs), set(theirs) - set(ours)
    if opposed(lost, gained):
        return Wording.CONTRARY
    if len(ours) == len(theirs) and all(map(_spelt_alike, ours, theirs)):
        return Wording.REWORDED
    shorter, longer = sorted((ours, theirs), key=len)
    rest = iter(longer)
    if len(longer) - len(shorter) <= max(2, len(shorter) // 2) and all(word in rest for word in shorter):
        return Wording.EXTENDED
    return Wording.UNRELATED


def _amounts_differ(one: str, other: str) -> bool:
    ours, theirs = _AMOUNT.findall(fold(one)), _AMOUNT.findall(fold(other))
    return bool(ours and theirs) and ours != theirs


def opposed(lost: Set[str], gained: Set[str]) -> bool:
    """Whether losing some words and gaining others turns a meaning round."""
    if not _DECISIVE.isdisjoint(lost | gained) or any(
        lost & group and gained & group for group in _OPPOSITES
    ):
        return True
    return any(
        prefix + word in negated
        for plain, negated in ((lost, gained), (gained, lost))
        for word in plain
        for prefix in _NEGATING_PREFIXES
    )


def _spelt_alike(one: str, other: str) -> bool:
    return one[0] == other[0] and Indel.normalized_similarity(one, other) >= _LEAST_SPELLING_LIKENESS
