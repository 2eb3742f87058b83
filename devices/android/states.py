"""What each of adb's phone states means for the user."""

from devices.screen.text import one_line

_UNAUTHORISED = "{} has not authorised this computer; unlock it and accept the “Allow USB debugging” prompt."
_NOT_BOOTED = "{} is not running Android; restart it normally."
_PROBLEMS = {
    "unauthorized": _UNAUTHORISED,
    "authorizing": _UNAUTHORISED,
    "offline": "{} is offline; plug it in again, or run `adb reconnect offline`.",
    "connecting": "{} is still connecting; try again in a moment.",
    "no permissions": "This user may not open {} over USB; add a udev rule for it and plug it in again.",
    "detached": "{} is detached from adb; run `adb attach`.",
    "recovery": _NOT_BOOTED,
    "rescue": _NOT_BOOTED,
    "sideload": _NOT_BOOTED,
    "bootloader": _NOT_BOOTED,
}
STATES = ("device", *_PROBLEMS)

_REFUSALS = {
    "not found": "The phone {} is not attached; plug it in, or run `tapdeck devices` to see which are.",
    "more than one": "Several phones have the serial {}; unplug all but one.",
    "insufficient permissions": _PROBLEMS["no permissions"],
    **_PROBLEMS,
}


def problem_in_state(serial: str, state: str) -> str | None:
    return _PROBLEMS[state].format(serial) if state in _PROBLEMS else None


def problem_from_refusal(serial: str, refusal: str) -> str | None:
    """The sentence for the reason that adb gave when it would not reach a phone."""
    problems = (problem for words, problem in _REFUSALS.items() if words in refusal)
    return next((problem.format(one_line(serial)) for problem in problems), None)
