"""Under pytest-xdist, the controller hands each worker a phone of its own."""

from collections.abc import Sequence
from typing import Any

import pytest

from studio.api.pytesting.options import as_usage_error, given_phones
from studio.reports.plain import counted
from studio.runs.fleet import phone_names

PHONE, REPORT = "tapdeck_phone", "tapdeck_report"
"""Keys of what a worker is told, and of what it tells back."""


class PhonesForWorkers:
    def __init__(self, config: pytest.Config) -> None:
        self._given = given_phones(config)
        self._free: list[str] = []
        self._held: dict[object, str] = {}
        self._reports: list[str] = []

    def pytest_xdist_setupnodes(self, specs: Sequence[object]) -> None:
        with as_usage_error():
            self._free = phone_names(self._given)
        if len(specs) > len(self._free):
            raise pytest.UsageError(
                f"{counted(len(specs), 'worker')} cannot share {counted(len(self._free), 'phone')}; "
                f"use `-n {len(self._free)}`, or give each worker its own `--tapdeck-device`."
            )

    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[PHONE] = self._held[node] = self._free.pop(0)

    def pytest_testnodedown(self, node: Any) -> None:
        """A worker that replaces a crashed one takes over its phone."""
        if node in self._held:
            self._free.insert(0, self._held.pop(node))
            self._reports += filter(None, [getattr(node, "workeroutput", {}).get(REPORT)])

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        for report in sorted(self._reports):
            terminalreporter.write_line(report)
