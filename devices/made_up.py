"""Made-up values for forms."""

import random
import string
from typing import Literal

Kind = Literal["text", "number", "email", "name", "city", "country", "colour"]
USUAL_LENGTH = 8

_WORDS = {
    "first": "Alex Amara Chen Dana Elif Ivan Lena Maya Noor Omar Sam Yuki",
    "last": "Berg Costa Diaz Haddad Ito Khan Meyer Novak Okafor Park Rossi",
    "city": "Accra Bergen Chicago Dublin Hanoi Kyoto Lima Lisbon Mumbai Nairobi Perth Toronto",
    "country": "Australia Brazil Canada Egypt France India Japan Kenya Mexico Norway Peru Spain",
    "colour": "black blue brown gold green indigo orange pink purple red white yellow",
}


def made_up(kind: Kind, length: int = USUAL_LENGTH) -> str:
    """`length` is for `text` and `number`."""
    match kind:
        case "text":
            return "".join(random.choices(string.ascii_lowercase, k=length))
        case "number":
            return str(random.randrange(10 ** (length - 1), 10**length))
        case "email":
            return f"test.{made_up('text', 10)}@example.com"
        case "name":
            return f"{_word('first')} {_word('last')}"
    return _word(kind)


def _word(kind: str) -> str:
    return random.choice(_WORDS[kind].split())
