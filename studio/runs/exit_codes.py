"""What `tapdeck` exits with."""

from enum import IntEnum

from devices.errors import InvalidInput, Unreachable


class ExitCode(IntEnum):
    PASSED = 0
    FAILED = 1
    INVALID = 2
    UNREACHABLE = 3
    NEEDS_REVIEW = 4


def exit_code_for(cause: BaseException) -> ExitCode:
    if isinstance(cause, Unreachable):
        return ExitCode.UNREACHABLE
    return ExitCode.INVALID if isinstance(cause, InvalidInput) else ExitCode.FAILED
