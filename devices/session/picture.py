"""A screenshot that may still be on its way, so that no step waits for one that only a report needs."""

from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property

Shot = Future[bytes | None]


@dataclass(eq=False)
class Picture:
    shot: Shot
    mask: Callable[[bytes | None], bytes | None]

    @cached_property
    def data(self) -> bytes | None:
        return self.mask(self.shot.result())
