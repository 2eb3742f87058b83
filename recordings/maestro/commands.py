"""The commands that hold no other commands, each as its steps."""

import re
from collections.abc import Callable
from typing import Any

from devices.screen.text import quoted
from recordings.fields import code
from recordings.maestro import phone
from recordings.maestro.context import Context
from recordings.maestro.expressions import expression_of
from recordings.maestro.launching import clear_keychain, kill, launch, set_permissions, stop
from recordings.maestro.layout import Draft, step
from recordings.maestro.selectors import point_of, sight_of, target_of
from recordings.maestro.syntax import TAP_OPTIONS, Command, Unsupported, options_of
from recordings.maestro.variables import COPIED, mark, template

TIMEOUT, BRIEF_TIMEOUT = 17, 7
"""Seconds that Maestro looks for an element, and for one that need not be there."""

Convert = Callable[[Context, Command], list[Draft]]
CONVERTERS: dict[str, Convert] = {
    "launchApp": launch,
    "stopApp": stop,
    "clearState": stop,
    "killApp": kill,
    "setPermissions": set_permissions,
    "clearKeychain": clear_keychain,
    "addMedia": phone.add_media,
    "setLocation": phone.set_location,
    "travel": phone.travel,
    "setOrientation": phone.set_orientation,
    **dict.fromkeys(
        ("setAirplaneMode", "setDarkMode", "toggleAirplaneMode", "toggleDarkMode"), phone.set_mode
    ),
    **dict.fromkeys(("assertDarkMode", "assertLightMode"), phone.assert_mode),
}
HEEDS_OPTIONAL = re.compile(
    r"assert\w+|\w+On|extendedWaitUntil|copyTextFrom|swipe|scroll\w*|hideKeyboard|takeScreenshot"
)
"""The commands whose converters deal with `optional` themselves."""
REFUSALS = {
    **dict.fromkeys(("evalScript", "runScript"), "needs JavaScript"),
    **dict.fromkeys(
        ("assertWithAI", "assertNoDefectsWithAI", "extractTextWithAI"), "needs Maestro's cloud service"
    ),
    **dict.fromkeys(("startRecording", "stopRecording"), "records a video, which a macro cannot do"),
}

_OWN_WAITING = "Tapdeck waits by watching the screen"
_KEYS = {
    "enter": "enter",
    "backspace": "delete",
    "home": "home",
    "tab": "tab",
    "volume up": "volume_up",
    "volume down": "volume_down",
}
_RANDOM = {
    "Text": "text",
    "Number": "number",
    "Email": "email",
    "PersonName": "name",
    "CityName": "city",
    "CountryName": "country",
    "ColorName": "colour",
}
_STROKES = {
    "up": ("50%, 50%", "50%, 10%"),
    "down": ("50%, 20%", "50%, 90%"),
    "left": ("90%, 50%", "10%, 50%"),
    "right": ("10%, 50%", "90%, 50%"),
}


def _converts(*names: str) -> Callable[[Convert], Convert]:
    def register(convert: Convert) -> Convert:
        CONVERTERS.update(dict.fromkeys(names, convert))
        return convert

    return register


@_converts("tapOn", "doubleTapOn", "longPressOn")
def _touch(context: Context, command: Command) -> list[Draft]:
    options, target = command.options, target_of(context, command.options)
    context.leave_out(options, ("delay", "waitUntilVisible", "waitToSettleTimeoutMs"), _OWN_WAITING)
    context.leave_out(options, ("start", "end"), "Maestro ignores it here")
    times = max(1, int(context.number(options["repeat"], "repeat"))) if "repeat" in options else 1
    settings = _optional(command)
    if command.name == "longPressOn":
        context.leave_out(options, ("repeat", "retryTapIfNoChange"), "a hold is sent once")
        return [step("long_press", target | {"seconds": 3}, **settings)]
    if command.name == "doubleTapOn" or (times == 2 and "delay" not in options):
        context.leave_out(options, ("retryTapIfNoChange",), "a double tap is sent once")
        return [step("double_tap", target, **settings)]
    tap = step("tap", target, **settings, second_tap=command.flag("retryTapIfNoChange", True) and None)
    if times == 1:
        return [tap]
    context.note(command.node, "Each of these taps waits for the app's answer.")
    return [step("repeat", times, times, steps=[tap])]


@_converts("assertVisible", "assertNotVisible", "extendedWaitUntil")
def _assert_sight(context: Context, command: Command) -> list[Draft]:
    options, timeout = command.options, TIMEOUT if command.is_optional else None
    if command.name == "extendedWaitUntil":
        verbs = {"see": "visible", "not_see": "notVisible"}
        wanted = {verb: options_of(options[key]) for verb, key in verbs.items() if key in options}
        if not wanted:
            raise command.node.error("`extendedWaitUntil` needs `visible` or `notVisible`.")
    else:
        wanted = {"see" if command.name == "assertVisible" else "not_see": options}
    seconds = context.seconds(options["timeout"], "timeout") if "timeout" in options else timeout
    steps = []
    for verb, keys in wanted.items():
        selector = sight_of(context, keys)
        if not (command.is_optional or Command("", keys, command.node).is_optional):
            steps.append(step(verb, selector, timeout=seconds))
        elif verb == "see":
            steps.append(step(verb, selector, optional=True, timeout=TIMEOUT if seconds is None else seconds))
        else:
            steps.append(step("if", {verb: selector}, timeout=seconds, then=[step(verb, selector)]))
    return steps


@_converts("assertTrue")
def _assert_true(context: Context, command: Command) -> list[Draft]:
    claim = expression_of(command.options["condition"], "condition", context.variables)
    return [step("assert", claim, optional=command.is_optional or None)]


@_converts("inputText", "pasteText")
def _input(context: Context, command: Command) -> list[Draft]:
    variables, given = context.variables, command.options.get("text")
    text = variables.text(given, "text") if given else variables.value(COPIED)
    return [step("type", {"text": template(text), "append": True})]


@_converts(*(f"inputRandom{kind}" for kind in _RANDOM))
def _input_random(context: Context, command: Command) -> list[Draft]:
    kind, given = _RANDOM[command.name.removeprefix("inputRandom")], command.options.get("length")
    # Maestro takes a length below 1 as none.
    length = int(context.number(given, "length")) if given else 0
    return [
        step("type_random", {"kind": kind} | ({"length": length} if length > 0 else {}) | {"append": True})
    ]


@_converts("eraseText")
def _erase(context: Context, command: Command) -> list[Draft]:
    count = command.options.get("charactersToErase")
    return [step("erase", int(context.number(count, "charactersToErase")) if count else 50)]


@_converts("copyTextFrom")
def _copy(context: Context, command: Command) -> list[Draft]:
    variables, target = context.variables, target_of(context, command.options)
    context.leave_out(command.options, TAP_OPTIONS[1:], "Maestro ignores it here")
    if context.depth or command.is_optional:
        if variables.copied != mark(COPIED):
            raise Unsupported("This may or may not replace text that a macro cannot keep in a variable.")
        variables.value(COPIED)
    variables.copied, variables.has_read, context.copies = mark(COPIED), True, True
    return [step("read", {"from": target, "into": COPIED}, **_optional(command))]


@_converts("setClipboard")
def _set_clipboard(context: Context, command: Command) -> list[Draft]:
    context.copies, variables = True, context.variables
    text = variables.text(command.options["text"], "text")
    if context.depth:
        raise Unsupported(
            "`setClipboard` is within a condition or a loop, and a macro cannot set a variable."
        )
    variables.copied = text
    context.note(command.node, "The text of `setClipboard` is written out where it is pasted.")
    return []


@_converts("pressKey", "back")
def _press(context: Context, command: Command) -> list[Draft]:
    key = context.variables.constant(command.options["key"], "key") if "key" in command.options else "back"
    if key.lower() == "back":
        # On iOS, Maestro's back does nothing.
        return context.by_platform([step("press", "back")], [])
    if key.lower() not in _KEYS:
        raise Unsupported(f"Tapdeck cannot press {quoted(key)}.")
    return [step("press", _KEYS[key.lower()])]


@_converts("hideKeyboard")
def _hide_keyboard(context: Context, command: Command) -> list[Draft]:
    if command.is_optional:
        context.note(command.node, "`optional` is left out: this fails only if a keyboard shows and stays.")
    return [step("hide_keyboard")]


@_converts("swipe", "scroll")
def _swipe(context: Context, command: Command) -> list[Draft]:
    options, fields = command.options, dict[str, Any]()
    context.leave_out(options, ("waitToSettleTimeoutMs",), _OWN_WAITING)
    form = sorted(options.keys() & {"direction", "from", "start", "end"})
    if form == ["end", "start"]:
        fields = {"from": point_of(context, options["start"], "start")}
        fields["to"] = point_of(context, options["end"], "end")
    elif form == ["direction", "from"]:
        fields = {"from": target_of(context, options_of(options["from"]))}
        fields["direction"] = context.choice(command, "direction", tuple(_STROKES))
    elif form == ["direction"] or command.name == "scroll":
        start, end = _STROKES[context.choice(command, "direction", tuple(_STROKES), "up")]
        fields = {"from": {"point": start}, "to": {"point": end}}
    else:
        raise command.node.error("`swipe` needs a `direction`, or else both `start` and `end`.")
    seconds = context.seconds(options["duration"], "duration") if "duration" in options else 0.4
    return [step("swipe", fields | {"seconds": seconds}, **_optional(command))]


@_converts("scrollUntilVisible")
def _scroll_to(context: Context, command: Command) -> list[Draft]:
    options = command.options
    tuning = ("timeout", "speed", "visibilityPercentage", "centerElement", "waitToSettleTimeoutMs")
    context.leave_out(options, tuning, "`scroll_to` goes on until the element shows or the list ends")
    selector = sight_of(context, options_of(options["element"]))
    fields = {"text": selector} if isinstance(selector, str) else selector
    direction = context.choice(command, "direction", tuple(_STROKES), "down")
    return [step("scroll_to", fields | {"direction": direction}, optional=command.is_optional or None)]


@_converts("waitForAnimationToEnd")
def _await_rest(context: Context, command: Command) -> list[Draft]:
    context.note(command.node, "`waitForAnimationToEnd` is left out: each step waits for the screen to rest.")
    return []


@_converts("takeScreenshot", "assertScreenshot")
def _picture(context: Context, command: Command) -> list[Draft]:
    options = command.options
    crop = {"crop": target_of(context, options_of(options["cropOn"]))} if "cropOn" in options else {}
    if command.name == "takeScreenshot":
        name = template(context.variables.text(options["path"], "path"))
        return [step("screenshot", {"name": name} | crop if crop else name, **(crop and _optional(command)))]
    command.refuse_optional()
    name = context.variables.constant(options["path"], "path")
    baseline, _ = context.neighbours.asset(
        context.path, name if name.lower().endswith(".png") else f"{name}.png"
    )
    threshold = options.get("thresholdPercentage")
    tolerance = round(100 - (context.number(threshold, "thresholdPercentage") if threshold else 95), 6)
    return [step("looks_like", {"baseline": template(baseline), **crop, "tolerance": tolerance})]


@_converts("openLink")
def _open_link(context: Context, command: Command) -> list[Draft]:
    for key in ("browser", "autoVerify"):
        if command.flag(key):
            raise Unsupported(f"`open_url` leaves the choice of app to the phone, so it has no {code(key)}.")
    return [step("open_url", template(context.variables.text(command.options["link"], "link")))]


def _optional(command: Command) -> dict[str, Any]:
    return {"optional": True, "timeout": BRIEF_TIMEOUT} if command.is_optional else {}
