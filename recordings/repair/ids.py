"""Whether a new id is the old one, renamed."""

import re
from functools import lru_cache

from recordings.repair.wording import Wording, opposed

_VERSION = re.compile(r"(?<![a-z])v\d+$|V\d+$")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\d_]+")
# These say what kind of view it is, not what it is for.
_OF_THE_TRADE = frozenset(
    {"btn", "button", "iv", "img", "image", "ic", "icon", "tv", "txt", "text", "et", "view", "layout"}
    | {"action", "menu", "fab", "id", "field", "input", "container"}
)
_ICONS = frozenset(
    {"add", "back", "call", "camera", "cart", "close", "copy", "delete", "download", "edit", "favorite"}
    | {"filter", "help", "home", "info", "like", "more", "play", "profile", "refresh", "remove", "save"}
    | {"search", "send", "settings", "share", "sort"}
)


@lru_cache(maxsize=16_384)
def id_words(id: str) -> frozenset[str]:
    return frozenset(map(str.lower, _WORD.findall(_VERSION.sub("", id)))) - _OF_THE_TRADE


def compare_ids(one: str, other: str) -> Wording:
    """`btn_save` is `saveButton` reworded, and `save_note` extended; `btn_share` is contrary to it."""
    ours, theirs = id_words(one), id_words(other)
    if not (ours and theirs):
        return Wording.UNRELATED
    lost, gained = ours - theirs, theirs - ours
    if not (lost or gained):
        return Wording.REWORDED
    renumbered = lost and gained and all(word.isdecimal() for word in lost | gained)
    # One word among many that all differ, such as the "no" of `close_no_network`, turns nothing round.
    comparable = bool(ours & theirs) or len(ours | theirs) == 2
    purposes_differ = (lost & _ICONS and gained & _ICONS) or (
        not ours & theirs and _is_phrase(ours) and _is_phrase(theirs)
    )
    if renumbered or purposes_differ or (comparable and opposed(lost, gained)):
        return Wording.CONTRARY
    return Wording.UNRELATED if (lost and gained) or (lost | gained) & _ICONS else Wording.EXTENDED


def _is_phrase(words: frozenset[str]) -> bool:
    """`take_photo` says what it is for, and a generated id does not."""
    return len(words) > 1 and all(len(word) > 2 and word.isalpha() for word in words)
