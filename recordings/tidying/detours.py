"""Dropping the visits that came straight back, changed nothing and gave no value."""

from devices.actions.apps import Launch
from devices.actions.scroll import ScrollTo, Swipe
from devices.actions.touch import Tap
from devices.screen.text import fold
from recordings.tidying.launches import is_way_back
from recordings.tidying.move import Move
from recordings.tidying.pages import is_plain_text, shows_the_same, title_of

_CANCEL = frozenset({"cancel", "abbrechen", "annuler", "cancelar", "annulla", "отмена", "キャンセル", "取消"})


def without_detours(moves: list[Move]) -> list[Move]:
    kept: list[Move] = []
    for move in moves:
        start = len(kept) - 1
        while start > 0 and _only_scrolls(kept[start]):
            start -= 1
        if kept and _came_straight_back(kept[start], move):
            del kept[start:]
        elif kept and _left_unused(kept[start], move, moves):
            kept[start:] = [move]
        else:
            kept.append(move)
    return kept


def _only_scrolls(move: Move) -> bool:
    action = move.action
    is_plain_swipe = isinstance(action, Swipe) and action.on is None and action.direction in ("up", "down")
    return is_plain_swipe or isinstance(action, ScrollTo)


def _came_straight_back(out: Move, back: Move) -> bool:
    if not isinstance(out.action, Tap) or out.target is None or out.origin.risk or out.origin.toast:
        return False
    title = title_of(out.after)
    if title == title_of(out.before) or not shows_the_same(out.before, back.after):
        return False
    if isinstance(back.action, Tap) and back.target and fold(back.target.name) in _CANCEL:
        return True
    # "Add to cart" may lead to the cart and leave no trace here, so the page must be the one that was named.
    name = out.target.name
    is_named = fold(name) in fold(title) or any(is_plain_text(out.after, e) for e in out.after.labelled(name))
    return is_way_back(back) and is_named


def _left_unused(opened: Move, move: Move, moves: list[Move]) -> bool:
    launch, following = opened.action, move.action
    if (
        not (isinstance(launch, Launch) and isinstance(following, Launch))
        or launch.reset
        or launch.permissions
    ):
        return False
    later = (other.action for other in moves[moves.index(move) :])
    return not any(isinstance(a, Launch) and a.app == launch.app and not a.restart for a in later)
