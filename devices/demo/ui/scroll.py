"""The scroll position of a page."""

GLIDE_SECONDS = 0.3


def ease_out(progress: float) -> float:
    return 1 - (1 - min(max(progress, 0.0), 1.0)) ** 2


class Scroll:
    def __init__(self) -> None:
        self.limit = 0.0
        self._target = 0.0
        self._glide_from = 0.0
        self._glide_ends = 0.0

    def offset(self, now: float) -> float:
        remaining = 1 - ease_out(1 - (self._glide_ends - now) / GLIDE_SECONDS)
        return min(self._target + (self._glide_from - self._target) * remaining, self.limit)

    def set_limit(self, limit: float, follow_end: bool) -> None:
        if follow_end and self._target >= self.limit:
            self._target = limit
        self.limit = limit
        self._target = min(self._target, limit)

    def move(self, distance: float, now: float, glide: bool = False) -> None:
        self._glide_from = self.offset(now)
        self._target = min(max(self._glide_from + distance, 0.0), self.limit)
        self._glide_ends = now + GLIDE_SECONDS if glide else 0.0
