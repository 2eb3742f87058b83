"""The plugin's options, read and checked as the command line's are."""

from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import pytest

from devices.errors import TapdeckError

Value = TypeVar("Value")


def given_phones(config: pytest.Config) -> list[str]:
    return list(config.getoption("tapdeck_device") or config.getini("tapdeck_devices"))


def parsed(config: pytest.Config, flag: str, parse: Callable[[str], Value]) -> list[Value]:
    try:
        return [parse(text) for text in config.getoption(flag)]
    except ArgumentTypeError as error:
        raise pytest.UsageError(f"{flag}: {error}.") from None


@contextmanager
def as_usage_error() -> Iterator[None]:
    try:
        yield
    except TapdeckError as error:
        raise pytest.UsageError(str(error)) from None
