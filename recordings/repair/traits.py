"""What is known of one element, in a form that outlives its screen."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from devices.screen.model import Role

DROPDOWNS = ("Spinner", "PickerWheel")
"""How the kinds end whose label is their current value."""
LONGEST_TEXT = 120
MOST_LISTED = 6

Text = Annotated[str, Field(max_length=LONGEST_TEXT)]
Texts = Annotated[tuple[Text, ...], Field(max_length=MOST_LISTED)]
Share = Annotated[float, Field(ge=0, le=1)]
Place = tuple[Share, Share, Share, Share]
"""Left, top, right and bottom, as shares of the screen."""


class Traits(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    role: Role
    kind: Text
    box: Place
    name: Text = ""
    """What a person would call it: a row's title, or a field's hint but never its content."""
    labels: Texts = ()
    """What else it says; for a list, its first rows."""
    id: Text = ""
    own_ids: Texts = ()
    """The ids, its own or of its parts, that nothing else on the screen has."""
    ancestors: Texts = ()
    """The nearest ids above it."""
    before: Texts = ()
    after: Texts = ()
    """The name, or else the kind, and the id of the neighbour on each side."""
    anchor: Text = ""
    """The title of its row, or its caption."""
    in_list: bool = False
    """Whether it is a list's row, part of one, or one of some numbered slots."""
    repeated: bool = False
    """Whether only its anchor or its order tells it from another element."""
    order: tuple[int, int] = (1, 1)
    """Which of how many it is, where even the anchors are the same."""
