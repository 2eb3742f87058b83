"""A value that only the phone gets to see."""

from dataclasses import dataclass, field

from devices.session.secrets import Secrets
from recordings.scope import Supplies
from studio.keys import find_secret


@dataclass(frozen=True)
class Secret:
    """Stands wherever text does. With no value given, it comes from `TAPDECK_SECRET_NAME` or the keyring.

    It is no string, so its value stays out of tracebacks, and text from a screen cannot pass for one.
    """

    name: str
    value: str | None = field(default=None, repr=False)

    def revealed(self, secrets: Secrets) -> str:
        """From here on the value is masked in all that the session gives out."""
        value = self.value or Supplies(find_secret).secret(self.name)
        secrets.add(self.name, value)
        return value
