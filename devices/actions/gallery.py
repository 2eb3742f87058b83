"""Putting photos and videos on the phone."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import BeforeValidator, Field, WithJsonSchema

from devices.actions.base import Action, send_each
from devices.media import MOST_MEGABYTES, check_media
from devices.selectors.matching import Match
from devices.selectors.selector import Label

if TYPE_CHECKING:
    from devices.session.step import Step

_MOST_FILES = 100
Files = Annotated[
    list[Label],
    Field(min_length=1, max_length=_MOST_FILES),
    BeforeValidator(lambda v: [v] if isinstance(v, str) else v),
    WithJsonSchema({"type": ["array", "string"], "items": {"type": "string"}, "minItems": 1}),
]


class AddMedia(Action):
    """Add photos and videos to the gallery of an Android phone or an iOS simulator."""

    verb = "add_media"
    short = "files"
    for_model = False

    files: Files = Field(
        description=f"Up to {_MOST_FILES} paths from the macro's folder, of up to {MOST_MEGABYTES:,} MB each."
    )

    def beside(self, folder: Path) -> Self:
        files = [str(folder / file.replace("\\", "/")) for file in self.files]
        return self.model_copy(update={"files": files})

    def run(self, step: "Step") -> None:
        paths = [Path(file) for file in self.files]
        for path in paths:
            check_media(path)
        send_each(step, [partial(step.driver.add_media, path) for path in paths])

    def sentence(self, target: Match | None = None) -> str:
        return f"Add {', '.join(Path(file).name for file in self.files)} to the gallery"
