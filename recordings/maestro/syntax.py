"""What Maestro lets a command say. Whatever it would refuse to load is refused here."""

from dataclasses import dataclass, replace

from devices.actions.switches import TRUTHS
from devices.screen.text import quoted
from recordings.document import Node
from recordings.fields import code, likely, map_of

ANCHORS = ("below", "above", "leftOf", "rightOf", "childOf", "containsChild")
FILTERS = (
    *"text id enabled checked focused selected width height tolerance traits index css".split(),  # noqa: SIM905
    *ANCHORS,
    "containsDescendants",
)
TAP_OPTIONS = ("point", "repeat", "delay", "retryTapIfNoChange", "waitUntilVisible", "waitToSettleTimeoutMs")
_ANYWHERE = ("label", "optional")
_SELECTOR = " ".join((*FILTERS, *TAP_OPTIONS, "start", "end"))
_HOLD_SELECTORS = (*ANCHORS, "element", "from", "visible", "notVisible", "cropOn")

# Each command's options. `=` marks the one that its short form fills, and `!` those that it needs.
_FORMS = {
    "launchApp": "=appId url clearState clearKeychain stopApp permissions arguments",
    "stopApp killApp clearState": "=appId",
    "setPermissions": "!permissions appId",
    "tapOn doubleTapOn longPressOn assertVisible assertNotVisible copyTextFrom": f"={_SELECTOR}",
    "inputText setClipboard": "=!text",
    "inputRandomText inputRandomNumber": "length",
    "inputRandomEmail inputRandomPersonName inputRandomCityName inputRandomCountryName": "",
    "inputRandomColorName clearKeychain pasteText back hideKeyboard scroll stopRecording": "",
    "toggleAirplaneMode toggleDarkMode assertDarkMode assertLightMode assertNoDefectsWithAI": "",
    "eraseText": "=charactersToErase",
    "pressKey": "=!key",
    "swipe": "direction start end from duration waitToSettleTimeoutMs",
    "scrollUntilVisible": "!element direction timeout speed visibilityPercentage centerElement "
    "waitToSettleTimeoutMs",
    "extendedWaitUntil": "visible notVisible timeout",
    "waitForAnimationToEnd": "timeout",
    "assertScreenshot": "=!path thresholdPercentage cropOn",
    "takeScreenshot": "=!path cropOn",
    "startRecording": "=!path",
    "openLink": "=!link autoVerify browser",
    "setLocation": "!latitude !longitude",
    "travel": "!points speed",
    "setOrientation": "=!orientation",
    "setAirplaneMode setDarkMode": "=!value",
    "addMedia": "=!files",
    "runFlow": "=file commands env when",
    "repeat": "!commands times while",
    "retry": "file commands maxRetries env",
    "assertTrue": "=!condition",
    "evalScript": "=!script",
    "runScript": "=!file env when",
    "assertWithAI": "=!assertion",
    "extractTextWithAI": "=!query outputVariable",
}
COMMANDS = {name: form.split() for names, form in _FORMS.items() for name in names.split()}
_ACTIONS = ("back", "hideKeyboard", "scroll", "clearKeychain", "pasteText")


class Unsupported(Exception):
    """Valid in Maestro, but no macro means the same. Its text is the reason, as a sentence."""


@dataclass(frozen=True)
class Command:
    name: str
    options: dict[str, Node]
    """Those that have a value, with a short form written out."""
    node: Node

    def flag(self, key: str, default: bool = False) -> bool:
        return truth(self.options[key], key) if key in self.options else default

    def refuse_optional(self) -> None:
        if self.is_optional:
            raise Unsupported(f"{code(self.name)} is `optional`, and a macro cannot go on if it fails.")

    @property
    def is_optional(self) -> bool:
        """Said by the command or by its selector."""
        selectors = (options_of(self.options[key]) for key in ("element", "from") if key in self.options)
        holders = (self.options, *selectors)
        return any(truth(holder["optional"], "optional") for holder in holders if "optional" in holder)


def commands_of(node: Node) -> list[Command]:
    if not isinstance(node.value, list):
        raise node.error("Commands must be a list; start each with a dash and a space.")
    return [_command(item) for item in node.value]


def options_of(node: Node, short: str = "text") -> dict[str, Node]:
    if isinstance(node.value, dict):
        return {key: item for key, item in node.value.items() if item.value is not None}
    return {short: node}


def scalar(node: Node, key: str) -> str:
    if not isinstance(node.value, str):
        raise node.error(f"{code(key)} must be text or a number.")
    return node.value


def texts_of(node: Node | None, key: str) -> list[str]:
    """Maestro takes one value for a list of one."""
    items = [] if node is None else node.value if isinstance(node.value, list) else [node]
    return [scalar(item, key) for item in items if item.value is not None]


def truth(node: Node, key: str) -> bool:
    if (value := TRUTHS.get(scalar(node, key).lower())) is None:
        raise node.error(f"{code(key)} must be true or false, not {quoted(str(node.value))}.")
    return value


def _command(node: Node) -> Command:
    if isinstance(node.value, str):
        name, value = node.value, replace(node, value={})
    elif isinstance(node.value, dict) and node.value:
        (name, value), *others = node.value.items()
        if others:
            stray = others[0][0]
            raise node.error(
                f"{code(stray)} is lined up with {code(name)}; indent it, or give it a dash.", stray
            )
    else:
        raise node.error("This is not a command; write one such as `- tapOn: Sign in`.")
    if name == "action" and value.value in _ACTIONS:
        return Command(str(value.value), {}, node)
    if name not in COMMANDS:
        raise node.error(f"{code(name)} is not a Maestro command; {likely(name, COMMANDS) or 'correct it.'}")
    if value.value is None:
        raise node.error(f"{code(name)} has a colon but no value; give it one, or take the colon away.")
    form = COMMANDS[name]
    short = next((key.lstrip("=!") for key in form if key[0] == "="), None)
    if short is None and not isinstance(value.value, dict):
        raise node.error(f"{code(name)} takes a map of options.")
    _check_keys(value, [key.lstrip("=!") for key in form])
    options = options_of(value, short or "")
    needed = [key.lstrip("=!") for key in form if "!" in key]
    if "index" in form and not options.keys() & {*FILTERS, "point"}:
        needed.append("text")
    if missing := [key for key in needed if key not in options]:
        raise node.error(f"{code(name)} needs {code(missing[0])}.")
    return Command(name, options, node)


def _check_keys(node: Node, keys: list[str]) -> None:
    if not isinstance(node.value, dict):
        return
    for key, value in map_of(node, "").items():
        if key not in (*keys, *_ANYWHERE):
            fix = likely(key, keys) or "take it out."
            raise node.error(f"Maestro has no option {code(key)} here; {fix}", key)
        if key in ("when", "while") and value.value is not None:
            map_of(value, code(key))
            _check_keys(value, ["platform", "true", "visible", "notVisible"])
        elif key in (*_HOLD_SELECTORS, "containsDescendants"):
            for selector in value.value if isinstance(value.value, list) else [value]:
                _check_keys(selector, _SELECTOR.split())
