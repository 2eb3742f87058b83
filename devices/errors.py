"""Expected failures. Each message is a sentence for the user, with the cause and the fix."""


class TapdeckError(Exception):
    """The root of every failure that is shown as a sentence instead of a traceback."""


class InvalidInput(TapdeckError):
    """A file, argument or typed step that cannot be used."""


class Unreachable(TapdeckError):
    """The phone or the model cannot be reached or used."""


class PhoneUnreachable(Unreachable):
    """The phone is absent, unauthorised, unplugged, or not set up to take input."""


class CaptureFailed(TapdeckError):
    """One tree or picture was missing or empty. It proves nothing, and may be asked for again."""


class InputUnconfirmed(TapdeckError):
    """An input met an error or lost its reply. It may have happened, so it is never sent again."""


class StepFailed(TapdeckError):
    """The phone works, but the step could not be done."""


class Stopped(TapdeckError):
    """The user stopped the run."""

    def __init__(self) -> None:
        super().__init__("Stopped by the user.")
