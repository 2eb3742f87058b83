"""Every action, by its verb."""

from devices.actions.apps import Launch, OpenUrl, Stop
from devices.actions.base import Action
from devices.actions.checks import NotSee, Read, See, Wait
from devices.actions.gestures import Drag, Pinch
from devices.actions.keyboard import Erase, HideKeyboard, Type
from devices.actions.pictures import LooksLike, Screenshot
from devices.actions.scroll import ScrollTo, Swipe
from devices.actions.switches import Device, Set
from devices.actions.touch import DoubleTap, LongPress, Press, Tap

ACTIONS: dict[str, type[Action]] = {
    action.verb: action
    for action in (
        Tap,
        Type,
        Erase,
        Set,
        LongPress,
        DoubleTap,
        Swipe,
        Drag,
        Pinch,
        ScrollTo,
        Press,
        HideKeyboard,
        Launch,
        Stop,
        OpenUrl,
        Device,
        See,
        NotSee,
        LooksLike,
        Screenshot,
        Read,
        Wait,
    )
}
