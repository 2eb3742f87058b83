"""Keeping a screenshot, and checking one against a baseline."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pydantic import Field

from devices.actions.checks import Check
from devices.actions.regions import Region, system_bars
from devices.errors import StepFailed
from devices.screen.geometry import Box
from devices.screen.model import Screen
from devices.selectors.matching import Match
from devices.selectors.selector import Label

if TYPE_CHECKING:
    from devices.session.step import Step

MOST_MASKS = 50
_SUFFIX = re.compile(r"\.(png|jpe?g)$", re.IGNORECASE)
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LONGEST_NAME = 50
_CROP = "The element or `box` to keep; else the whole screen."


class Screenshot(Check):
    """Keep a picture of the settled screen in the results."""

    verb = "screenshot"
    short = "name"

    name: Label = Field("screenshot", description="For its file.")
    crop: Region | None = Field(None, description=_CROP)

    def run(self, step: "Step") -> None:
        from devices.actions.comparison import as_png, cut

        _await_crop(step, self.crop)
        picture = cut(step.picture(), _crop_box(step.screen, self.crop) or step.screen.box, ())
        step.attach(f"{_file_stem(step.secrets.mask(self.name))}.png", as_png(picture))

    def sentence(self, target: Match | None = None) -> str:
        return f"Take the screenshot {self.name}"


class LooksLike(Check):
    """Check that the screen looks like a baseline picture, waiting for that if need be."""

    verb = "looks_like"
    short = "baseline"

    baseline: Label = Field(description="The picture's path, from the macro's folder.")
    crop: Region | None = Field(None, description=_CROP)
    masks: list[Region] = Field([], max_length=MOST_MASKS, description="Elements or boxes to leave out.")
    tolerance: float = Field(0, ge=0, lt=100, description="The percentage of pixels that may differ.")

    def beside(self, folder: Path) -> Self:
        return self.model_copy(update={"baseline": str(folder / self.baseline.replace("\\", "/"))})

    def run(self, step: "Step") -> None:
        from devices.actions.comparison import Difference, as_png, cut, read_baseline

        path = self._path(step.driver.info.platform)
        baseline = read_baseline(path) if os.path.lexists(path) else None
        stem, actual, difference = _file_stem(path.name), None, None
        _await_crop(step, self.crop)

        def unlike(screen: Screen) -> str | None:
            nonlocal actual, difference
            if not (crop := _crop_box(screen, self.crop)):
                return f"only one {self.crop}"
            masks = [*system_bars(screen), *(box for mask in self.masks for box in mask.boxes(screen))]
            actual, difference = cut(step.picture(), crop, masks), None
            if baseline is None:
                return None
            if actual.size != baseline.size:
                sizes = (" by ".join(map(str, picture.size)) for picture in (baseline, actual))
                return "the screen to look like {}, which is {} pixels, not {}".format(path.name, *sizes)
            difference = Difference(baseline, actual)
            if difference.percent <= self.tolerance:
                return None
            share = f"{difference.percent:.3g}% of it differs, and the tolerance is {self.tolerance:g}%"
            return f"the screen to look like {path.name}, but {share}"

        try:
            step.until(unlike)
            if baseline is None:
                raise StepFailed(f"There is no baseline {path}.")
        except StepFailed as failure:
            if actual is None:
                raise
            step.attach(f"{stem}.png", as_png(actual))
            if difference is not None:
                step.attach(f"{stem}.diff.png", as_png(difference.picture()))
            fix = f"If {stem}.png in the results is right, copy it to {path}."
            raise StepFailed(f"{failure} {fix}") from None

    def sentence(self, target: Match | None = None) -> str:
        return f"Check that the screen looks like {Path(self.baseline).name}"

    def _path(self, platform: str) -> Path:
        """This platform's own baseline, unless there is only a shared one."""
        shared = Path(self.baseline if _SUFFIX.search(self.baseline) else f"{self.baseline}.png")
        own = shared.with_name(f"{shared.stem.removesuffix(f'.{platform}')}.{platform}{shared.suffix}")
        return shared if os.path.lexists(shared) and not os.path.lexists(own) else own


def _await_crop(step: "Step", crop: Region | None) -> None:
    step.settle(until_loaded=True)
    if crop is not None and crop.box is None:
        step.locate(crop, "look")
        step.settle()
    elif _crop_box(step.screen, crop) is None:
        raise StepFailed(f"{crop} holds no part of the screen.")


def _crop_box(screen: Screen, crop: Region | None) -> Box | None:
    boxes = crop.boxes(screen) if crop else [screen.box]
    return boxes[0] if len(boxes) == 1 and boxes[0].area else None


def _file_stem(name: str) -> str:
    """A name that every system allows, and that stays in its folder."""
    stem = re.sub(r"[^\w.-]+", "-", _SUFFIX.sub("", name))[:_LONGEST_NAME].strip(".-")
    return stem if stem and not _DEVICE_NAME.match(stem) else f"picture-{stem}".rstrip("-")
