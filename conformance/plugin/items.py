"""A check in one revision, as a pytest item; and its result, as a pytest report."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pytest

from mcp_conformance.checks import Check
from mcp_conformance.engine.schedule import Job
from mcp_conformance.plugin.terminal import describe
from mcp_conformance.reports.model import Outcome, Result
from mcp_conformance.reports.storage import from_data, to_data
from mcp_conformance.targets.target import Target

PREFIX = "mcp/"
Judge = Callable[["CheckItem"], Result]


class ServerChecks(pytest.Collector):
    def __init__(self, *, target: Target, jobs: list[Job], judge: Judge, **keywords: Any) -> None:
        super().__init__(name=PREFIX + target.name, nodeid=PREFIX + target.name, **keywords)
        self.target, self._jobs, self.judge = target, jobs, judge

    def collect(self) -> Iterable[pytest.Item]:
        return [
            CheckItem.from_parent(self, target=self.target, check=check, revision=revision)
            for check, revision in self._jobs
        ]


class CheckItem(pytest.Item):
    parent: ServerChecks
    result: Result | None = None

    def __init__(self, *, target: Target, check: Check, revision: str, **keywords: Any) -> None:
        name = item_name(check.id, revision)
        # Given as text, the id is parsed just as --lf parses the ones that it saved.
        super().__init__(name=name, nodeid=f"{PREFIX}{target.name}::{name}", **keywords)
        self.target, self.check, self.revision = target, check, revision

    def setup(self) -> None:
        # Here and not in `runtest`, because pytest and JUnit call it an error only when set-up fails.
        self.result = result = self.parent.judge(self)
        self.user_properties += [("requirement", name) for name in result.requirements]
        self.user_properties.append(("outcome", result.outcome.value))
        if result.outcome is Outcome.ERROR:
            pytest.fail(result.message, pytrace=False)

    def runtest(self) -> None:
        """The result is already in, and `fill` puts it in the report."""

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.config.rootpath / self.nodeid.partition("::")[0], 0, self.name

    @property
    def location(self) -> tuple[str, int, str]:
        return self.nodeid.partition("::")[0], 0, self.name

    def fill(self, report: pytest.TestReport, *, strict: bool) -> None:
        result = self.result
        deciding = "setup" if result and result.outcome is Outcome.ERROR else "call"
        report.duration = 0
        if not result or report.when != deciding:
            return
        report.duration = result.duration
        report.mcp_result = to_data(result)  # type: ignore[attr-defined]
        if result.outcome in (Outcome.SKIPPED, Outcome.UNTESTED):
            reason = result.message if result.outcome is Outcome.SKIPPED else f"untested: {result.message}"
            report.outcome, report.longrepr = "skipped", (self.location[0], 1, reason)
        elif result.known is not None:
            report.outcome, report.wasxfail = "skipped", result.known
        elif result.outcome in (Outcome.FAILED, Outcome.ERROR) or (strict and result.outcome is Outcome.WARNED):
            report.outcome, report.longrepr = "failed", describe(result)
        elif result.outcome is Outcome.WARNED:
            self.add_report_section("call", "stdout", describe(result))


def item_name(check: str, revision: str) -> str:
    return f"{check}[{revision}]" if revision else check


def result_in(report: object) -> Result | None:
    data = getattr(report, "mcp_result", None)
    return from_data(Result, data) if data else None
