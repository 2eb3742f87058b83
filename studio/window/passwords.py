"""Spotting a password in what the user types, before it is shown or recorded anywhere."""

import re

from devices.actions.base import Action
from devices.actions.keyboard import Type
from devices.errors import InvalidInput
from devices.screen.model import Screen
from devices.selectors.matching import find
from devices.session.secrets import REFERENCE, Secrets
from studio.agent.choice import BadCall
from studio.agent.secret_names import admit, revealed

_WORD = r"\b(?:password|passcode|passphrase|(?-i:PIN))\b"
_ASKS = re.compile(
    rf"\b(?:what|which|enter|provide|give|tell|type|share|need)\b[^.?!]*{_WORD}", re.IGNORECASE
)
_QUOTED = r"""["“'‘](?P<quoted>[^"”'’]+)["”'’]"""
_UNLIKE_A_WORD = r"(?P<bare>\S*[\d!@#$%^&*_+=]\S*?)"
_STATED = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_WORD}(?:\s+is|\s+to|\s*[:=])?\s*(?:{_QUOTED}|(?<=[\s:=]){_UNLIKE_A_WORD}[,.;]?(?!\S))",
        rf"{_WORD}\s*[:=]\s*(?P<bare>\S+?)[,.;]?(?!\S)",
        rf"\b(?:type|enter)\s+(?:{_QUOTED}|(?P<bare>\S+))\s+(?:into|in|as)\s+(?:the\s+|my\s+)?{_WORD}",
    )
]
_NO_VALUES = frozenset({"it", "that", "this", "them", "something", "anything"})


def asks_for_password(question: str) -> bool:
    return _ASKS.search(question) is not None


def keep(value: str, secrets: Secrets) -> None:
    if value not in secrets.values.values() and not REFERENCE.search(value):
        names = ("PASSWORD" if n == 1 else f"PASSWORD_{n}" for n in range(1, len(secrets.values) + 2))
        secrets.add(next(name for name in names if name not in secrets.values), value)


def keep_stated(request: str, secrets: Secrets) -> None:
    """Make a secret of what follows the word "password", so that the model gets only its name."""
    for pattern in _STATED:
        for found in pattern.finditer(request):
            if (value := found.groupdict().get("quoted") or found["bare"]).lower() not in _NO_VALUES:
                keep(value, secrets)


def ready_to_run(action: Action, screen: Screen | None, secrets: Secrets) -> Action:
    """The user's own action, with the secrets that it names filled in. May wait for the keyring."""
    admit(str(action), secrets)
    try:
        action = revealed(action, secrets)
    except BadCall as refusal:
        raise InvalidInput(str(refusal)) from None
    if isinstance(action, Type) and screen is not None:
        # The session does this too, but only once the field has taken the focus.
        named = [match.subject for match in find(screen, action.into, "type")] if action.into else []
        for field in named:
            if field.password:
                secrets.adopt(action.text, field)
    return action
