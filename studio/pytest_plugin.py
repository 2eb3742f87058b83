"""The pytest plugin. Every pytest run loads this file, so the rest of Tapdeck loads only when it is used."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

if TYPE_CHECKING:
    from studio.api.phone import Phone


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("tapdeck").addoption
    several = {"action": "append", "default": []}
    add("--tapdeck-device", **several, metavar="PHONE", help="the phone; repeat it, one for each worker")
    add("--tapdeck-macros", **several, metavar="PATH", help="collect the macros here as tests")
    add("--tapdeck-set", **several, metavar="NAME=VALUE", help="set a parameter of the collected macros")
    add("--tapdeck-allow", **several, metavar="WHAT", help="pass in spite of these: glitches,repairs,flaky")
    add("--tapdeck-env", metavar="NAME", help="take this env's parameters from tapdeck.yaml")
    add("--tapdeck-strict", action="store_true", help="never tap a second time, and repair nothing")
    add("--tapdeck-out", metavar="DIR", help="where the results go; by default under tapdeck-runs/")
    parser.addini("tapdeck_macros", "macros, or folders of them, to collect as tests", type="paths")
    parser.addini("tapdeck_devices", "the phones, one a line", type="linelist")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("tapdeck_macros") or config.getini("tapdeck_macros"):
        from studio.api.pytesting.macros import MacroCollection

        config.pluginmanager.register(MacroCollection(config))
    is_shared_out = config.pluginmanager.hasplugin("xdist") and not hasattr(config, "workerinput")
    if is_shared_out and (config.getoption("tapdeck_device") or config.getini("tapdeck_devices")):
        from studio.api.pytesting.workers import PhonesForWorkers

        config.pluginmanager.register(PhonesForWorkers(config))


@pytest.fixture
def phone(request: pytest.FixtureRequest) -> Iterator["Phone"]:
    """A `tapdeck.Phone`. Its steps go into Tapdeck's report, and a glitch fails the test unless allowed."""
    from studio.api.pytesting.rig import rig_of

    with rig_of(request.config).lending(request.node) as lent:
        yield lent
