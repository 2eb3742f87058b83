"""How much speaks for two elements being the same one, and what rules it out."""

from devices.screen.model import TOGGLES
from recordings.repair.traits import Traits
from recordings.repair.wording import Wording, compare

_FOR_WORDING = {
    Wording.CONTRARY: -2.0,
    Wording.UNRELATED: -2.0,
    Wording.EXTENDED: 1.0,
    Wording.REWORDED: 3.5,
    Wording.SAME: 5.0,
}
_FAMILIES = {"field": "field", "list": "list", "web": "list", "slider": "slider", "progress": "progress"}
_INERT = frozenset({"text", "image", "group"})


def likeness(old: Traits, new: Traits, old_aspect: float, new_aspect: float) -> float:
    """Points of evidence. The same name or a unique id is worth 5, and the very same place and size 4."""
    points = _overlap(old.labels, new.labels) * 2 + _overlap(old.ancestors, new.ancestors)
    points += bool(set(old.before) & set(new.before)) + bool(set(old.after) & set(new.after))
    points += (old.kind == new.kind) - 2 * (old.role != new.role)
    if old.name and new.name:
        points += _FOR_WORDING[_wording(old, new)]
    elif old.name or new.name:
        points -= 1
    else:
        points += 1
    if _share_an_id(old, new):
        points += 5
    elif old.id and old.id == new.id:
        points += 1.5
    if old.anchor and new.anchor and compare(old.anchor, new.anchor) >= Wording.REWORDED:
        points += 2
    if old.order[1] > 1 and old.order == new.order:
        points += 2
    return points + _for_place(old, new, old_aspect, new_aspect)


def objection(old: Traits, new: Traits) -> str | None:
    """Why they are not the same, whatever else they share."""
    if _FAMILIES.get(old.role) != _FAMILIES.get(new.role):
        return "it is another kind of control"
    # One row of a list has ids that no other has, but so would any row in its place.
    identified = _share_an_id(old, new) and not (old.in_list and new.in_list)
    if not identified and (old.role in TOGGLES) != (new.role in TOGGLES) and not (old.name and new.name):
        return "it is another kind of control"
    if old.name and new.name:
        wording = _wording(old, new)
        least = Wording.UNRELATED if identified else Wording.REWORDED if old.in_list else Wording.EXTENDED
        if wording < least:
            return "it says something else"
    if old.anchor and new.anchor:
        wording = compare(old.anchor, new.anchor)
        if wording < Wording.REWORDED and not identified:
            return "it belongs to another row"
    elif (old.anchor or new.anchor) and (old.repeated or new.repeated) and not identified:
        return "it belongs to another row"
    if old.order != new.order and not identified:
        return "nothing tells it from its look-alikes"
    return None


def _wording(old: Traits, new: Traits) -> Wording:
    wording = compare(old.name, new.name)
    # An icon that gains a caption keeps its description.
    if wording is Wording.UNRELATED and (old.name in new.labels or new.name in old.labels):
        return Wording.EXTENDED
    return wording


def _share_an_id(old: Traits, new: Traits) -> bool:
    return not set(old.own_ids).isdisjoint(new.own_ids)


def _overlap(ours: tuple[str, ...], theirs: tuple[str, ...]) -> float:
    return len(set(ours) & set(theirs)) / len({*ours, *theirs}) if ours and theirs else 0


def _for_place(old: Traits, new: Traits, old_aspect: float, new_aspect: float) -> float:
    """Lengths are in screen widths. On a taller screen, things keep to its top, its bottom or their share."""
    (x, y, width, height), (new_x, new_y, new_width, new_height) = _centred(old), _centred(new)
    down = min(
        abs(y * old_aspect - new_y * new_aspect),
        abs((1 - y) * old_aspect - (1 - new_y) * new_aspect),
        abs(y - new_y) * new_aspect,
    )
    nearness = max(0, 1 - (abs(x - new_x) + down) / 0.25)
    tallness = max(_ratio(height * old_aspect, new_height * new_aspect), _ratio(height, new_height))
    return 2.5 * nearness + 1.5 * _ratio(width, new_width) * tallness


def _centred(traits: Traits) -> tuple[float, float, float, float]:
    left, top, right, bottom = traits.box
    return (left + right) / 2, (top + bottom) / 2, right - left, bottom - top


def _ratio(one: float, other: float) -> float:
    return min(one, other) / max(one, other) if min(one, other) > 0 else 0
