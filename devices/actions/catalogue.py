"""Every action, by its verb."""

from devices.actions.apps import Launch, OpenUrl, Stop
from devices.actions.base import Action
from devices.actions.checks import NotSee, Read, See, Wait
from devices.actions.keyboard import HideKeyboard, Type
from devices.actions.scroll import ScrollTo, Swipe
from devices.actions.touch import DoubleTap, LongPress, Press, Tap

ACTIONS: dict[str, type[Action]] = {
    action.verb: action
    for action in (
        Tap,
        Type,
        LongPress,
        DoubleTap,
        Swipe,
        ScrollTo,
        Press,
        HideKeyboard,
        Launch,
        Stop,
        OpenUrl,
        See,
        NotSee,
        Read,
        Wait,
    )
}
