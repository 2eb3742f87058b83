"""Parts of a screenshot, named by a selector or a box."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from devices.screen.geometry import Box
from devices.screen.model import Layer, Screen
from devices.selectors.matching import find
from devices.selectors.selector import Selector

_BOX = re.compile(",".join([r"\s*(\d{1,6}(?:\.\d+)?)(%?)\s*"] * 4))
_IOS_STATUS_BAR, _IOS_HOME_BAR, _ANDROID_STATUS_SHARE = 54, 21, 0.04


def _box(text: str) -> str:
    if not _BOX.fullmatch(text):
        raise ValueError('write its left, top, right and bottom in quotes, as "0%, 0%, 100%, 20%"')
    return text


class Region(Selector):
    """An element, or a box on the screen."""

    box: Annotated[str, AfterValidator(_box)] | None = Field(
        None, description="Left, top, right and bottom, in percent or in the tree's own units."
    )

    @model_validator(mode="after")
    def _check_alone(self) -> Self:
        if self.box is not None and len(self.written()) > 1:
            raise ValueError("`box` stands alone")
        if self.point is not None:
            raise ValueError("a point has no area, so give a `box`")
        return self

    def boxes(self, screen: Screen) -> list[Box]:
        if not (found := _BOX.fullmatch(self.box or "")):
            return [match.element.box for match in find(screen, self, "look")]
        lengths = (screen.box.width, screen.box.height) * 2
        edges = zip(found.groups()[::2], found.groups()[1::2], lengths, strict=True)
        box = Box(*(round(float(n) * (full / 100 if unit else screen.scale)) for n, unit, full in edges))
        return [box.clip(screen.box)]


def system_bars(screen: Screen) -> list[Box]:
    """With their usual places standing in where the tree leaves them out, as an app's tree on iOS does."""
    whole = screen.box
    bars = [window.root.box for window in screen.windows if window.layer is Layer.SYSTEM_BAR]
    # A pulled-down notification shade is content.
    bars = [bar for bar in bars if bar.area * 4 < whole.area]
    is_ios = screen.platform == "ios"
    if not any(bar.top == 0 for bar in bars) and whole.height > whole.width:
        height = _IOS_STATUS_BAR * screen.scale if is_ios else _ANDROID_STATUS_SHARE * whole.height
        bars.append(whole._replace(bottom=round(height)))
    if is_ios:
        bars.append(whole._replace(top=whole.bottom - round(_IOS_HOME_BAR * screen.scale)))
    return bars
