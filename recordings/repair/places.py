"""How alike two places are, on screens that may differ in their proportions."""

from recordings.repair.traits import Place


def for_place(old: Place, new: Place, old_aspect: float, new_aspect: float) -> float:
    """Lengths are in screen widths. On a taller screen, things keep to its top, its bottom or their share."""
    (x, y, width, height), (new_x, new_y, new_width, new_height) = _centred(old), _centred(new)
    down = min(
        abs(y * old_aspect - new_y * new_aspect),
        abs((1 - y) * old_aspect - (1 - new_y) * new_aspect),
        abs(y - new_y) * new_aspect,
    )
    nearness = max(0, 1 - (abs(x - new_x) + down) / 0.25)
    tallness = max(_ratio(height * old_aspect, new_height * new_aspect), _ratio(height, new_height))
    # Few things can be as large as a quarter of the screen, so their size says more.
    for_size = 2.5 if width * height > 0.25 else 1.5
    return 2.5 * nearness + for_size * _ratio(width, new_width) * tallness


def width_ratio(one: Place, other: Place) -> float:
    return _ratio(one[2] - one[0], other[2] - other[0])


def middle(place: Place) -> float:
    return (place[1] + place[3]) / 2


def _centred(place: Place) -> tuple[float, float, float, float]:
    left, top, right, bottom = place
    return (left + right) / 2, (top + bottom) / 2, right - left, bottom - top


def _ratio(one: float, other: float) -> float:
    return min(one, other) / max(one, other) if min(one, other) > 0 else 0
