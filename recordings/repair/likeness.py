"""How much speaks for two elements being the same one, and what rules it out."""

from devices.screen.model import TOGGLES
from recordings.repair.anchors import is_title
from recordings.repair.ids import compare_ids, id_words
from recordings.repair.places import for_place, width_ratio
from recordings.repair.traits import DROPDOWNS, Traits
from recordings.repair.wording import Wording, compare, words_of

_FOR_WORDING = {
    Wording.CONTRARY: -2.0,
    Wording.UNRELATED: -2.0,
    Wording.EXTENDED: 1.0,
    Wording.REWORDED: 3.5,
    Wording.SAME: 5.0,
}
_FAMILIES = {"field": "field", "list": "list", "web": "list", "slider": "slider", "progress": "progress"}
_LEAST_LIKE_WIDTH = 0.7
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
        points += 1.5
    if _share_an_id(old, new):
        points += 5
    elif _keeps_its_id(old, new):
        points += 4
    elif old.id and old.id == new.id:
        points += 1.5
    if _anchoring(old, new) is Wording.SAME:
        points += 2
    if old.order[1] > 1 and old.order == new.order:
        points += 2
    return points + for_place(old.box, new.box, old_aspect, new_aspect)


def objection(old: Traits, new: Traits) -> str | None:
    """Why they are not the same, whatever else they share."""
    if _FAMILIES.get(old.role) != _FAMILIES.get(new.role):
        return "it is another kind of control"
    named = bool(old.name and new.name)
    wording = _wording(old, new) if named else None
    # One row of a list has ids that no other has, but so would any row in its place.
    if _keeps_its_id(old, new) and not (old.in_list or new.in_list):
        is_a_counter = not (is_title(old.name) or is_title(new.name))
        if wording is Wording.CONTRARY and not is_a_counter:
            return "it says something else"
        anchoring = _anchoring(old, new)
        # A field's caption is its name, and may be reworded; any other anchor says which row this is.
        least = Wording.UNRELATED if old.role == "field" else Wording.EXTENDED
        if anchoring is not None and anchoring < least:
            return "it belongs to another row"
        return None
    if new.role in _INERT and old.role not in _INERT:
        return "it takes no taps"
    if wording is not None and wording < (Wording.REWORDED if old.in_list else Wording.EXTENDED):
        return "it says something else"
    if not named:
        if (old.role in TOGGLES) != (new.role in TOGGLES):
            return "it is another kind of control"
        if compare_ids(old.id, new.id) is Wording.CONTRARY:
            return "its id says something else"
        if old.role not in _FAMILIES and width_ratio(old.box, new.box) < _LEAST_LIKE_WIDTH:
            return "it has no name in common, and another size"
    in_rows = old.repeated or new.repeated or old.in_list
    anchoring = _anchoring(old, new)
    if anchoring is None:
        if (old.anchor or new.anchor) and (old.repeated or new.repeated):
            return "it belongs to another row"
    elif anchoring < (Wording.SAME if in_rows else Wording.EXTENDED):
        return "it belongs to another row"
    if named and (old.repeated or new.repeated) and old.labels != new.labels:
        return "it says something else"
    if old.order != new.order or (old.order[1] > 1 and not named and old.kind != new.kind):
        return "nothing tells it from its look-alikes"
    return None


def _anchoring(old: Traits, new: Traits) -> Wording | None:
    return compare(old.anchor, new.anchor) if old.anchor and new.anchor else None


def _wording(old: Traits, new: Traits) -> Wording:
    wording = compare(old.name, new.name)
    # An icon that gains a caption keeps its description.
    if wording is Wording.UNRELATED and (old.name in new.labels or new.name in old.labels):
        return Wording.EXTENDED
    are_dropdowns = old.kind.endswith(DROPDOWNS) and new.kind.endswith(DROPDOWNS)
    return max(wording, Wording.EXTENDED) if are_dropdowns else wording


def _share_an_id(old: Traits, new: Traits) -> bool:
    return not set(old.own_ids).isdisjoint(new.own_ids)


def _keeps_its_id(old: Traits, new: Traits) -> bool:
    """Whether they share an id that nothing else has, as it was or recognisably renamed."""
    if _share_an_id(old, new):
        return True
    if old.id not in old.own_ids or new.id not in new.own_ids:
        return False
    wording = compare_ids(old.id, new.id)
    if wording is not Wording.EXTENDED:
        return wording is Wording.REWORDED
    # `login_google`, labelled "Google", is not `login` renamed.
    differing = id_words(old.id) ^ id_words(new.id)
    return old.kind == new.kind and differing.isdisjoint({*words_of(old.name)} ^ {*words_of(new.name)})


def _overlap(ours: tuple[str, ...], theirs: tuple[str, ...]) -> float:
    return len(set(ours) & set(theirs)) / len({*ours, *theirs}) if ours and theirs else 0
