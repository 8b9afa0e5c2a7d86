"""A check in one revision, as a pytest item; and its result, as pytest's reports."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import pytest

from mcp_conformance.checks.check import Check
from mcp_conformance.plugin.terminal import describe
from mcp_conformance.reports.model import Outcome, Result
from mcp_conformance.reports.storage import from_data, to_data
from mcp_conformance.servers.scheduler import Job
from mcp_conformance.targets.target import Target

PREFIX = "mcp/"
Phase = Literal["setup", "call", "teardown"]


class ServerChecks(pytest.Collector):
    def __init__(self, *, target: Target, jobs: list[Job], **keywords: Any) -> None:
        super().__init__(name=PREFIX + target.name, nodeid=PREFIX + target.name, **keywords)
        self.target, self._jobs = target, jobs

    def collect(self) -> Iterable[pytest.Item]:
        return [
            CheckItem.from_parent(self, target=self.target, check=check, revision=revision)
            for check, revision in self._jobs
        ]


class CheckItem(pytest.Item):
    """The engine runs it, not pytest: it has no fixtures and no output, and pytest's three phases would take a
    tenth of the whole run."""

    def __init__(self, *, target: Target, check: Check, revision: str, **keywords: Any) -> None:
        name = item_name(check.id, revision)
        # Given as text, the id is parsed just as --lf parses the ones that it saved.
        super().__init__(name=name, nodeid=f"{PREFIX}{target.name}::{name}", **keywords)
        self.target, self.check, self.revision = target, check, revision

    def runtest(self) -> None:
        pytest.fail("another plugin has taken over running tests; switch it off with -p no:NAME", pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.config.rootpath / self.location[0], 0, self.name

    @property
    def location(self) -> tuple[str, int, str]:
        return PREFIX + self.target.name, 0, self.name

    def reports(self, result: Result, *, strict: bool) -> Iterator[pytest.TestReport]:
        self.user_properties += [("requirement", name) for name in result.requirements]
        self.user_properties.append(("outcome", result.outcome.value))
        # pytest and JUnit call it an error only when set-up fails.
        if result.outcome is not Outcome.ERROR:
            yield self._report("setup")
        report = self._report("setup" if result.outcome is Outcome.ERROR else "call")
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
            self.user_properties.append(("warning", result.message))
        yield report
        yield self._report("teardown")

    def _report(self, when: Phase) -> pytest.TestReport:
        return pytest.TestReport(
            self.nodeid, self.location, {}, "passed", None, when, user_properties=self.user_properties
        )


def item_name(check: str, revision: str) -> str:
    return f"{check}[{revision}]" if revision else check


def result_in(report: object) -> Result | None:
    data = getattr(report, "mcp_result", None)
    return from_data(Result, data) if data else None
