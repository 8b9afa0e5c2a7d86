"""A check in one revision, as a pytest item."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import pytest

from mcp_conformance.checks.check import Check, CheckKind, Job
from mcp_conformance.plugin import options
from mcp_conformance.plugin.finding_text import describe
from mcp_conformance.plugin.plan import Plan
from mcp_conformance.reports.model import Outcome, Result
from mcp_conformance.reports.publishing import published_result
from mcp_conformance.reports.storage import from_data, without_defaults
from mcp_conformance.targets.target import Target

PREFIX = "mcp/"
Judge = Callable[["CheckItem"], Result]


class CheckFailedError(Exception):
    """Raised by an item whose result is a failure or an error, or a warning under --mcp-strict."""


class ServerChecks(pytest.Collector):
    def __init__(self, *, target: Target, jobs: list[Job], judge: Judge, plan: Plan, **keywords: Any) -> None:
        super().__init__(name=collector_id(target), nodeid=collector_id(target), **keywords)
        self.target, self.judge, self.plan, self._jobs = target, judge, plan, jobs

    def collect(self) -> Iterable[pytest.Item]:
        return [CheckItem.from_parent(self, check=check, revision=revision) for check, revision in self._jobs]


class CheckItem(pytest.Item):
    """Checks run on another thread, most of them ahead of their items. An item waits for the result of its own."""

    parent: ServerChecks

    def __init__(self, *, parent: ServerChecks, check: Check, revision: str, **keywords: Any) -> None:
        name, nodeid = item_name(check.id, revision), item_id(parent.target, (check, revision))
        # Given as text, the id is parsed just as --lf parses the ones that it saved.
        super().__init__(name=name, parent=parent, nodeid=nodeid, **keywords)
        self.target, self.check, self.revision = parent.target, check, revision
        self.result: Result | None = None
        self.is_implicit = False  # it runs without being selected, so it is reported only if it does not pass

    def setup(self) -> None:
        # pytest and JUnit report an error, and not a failure, only for this phase.
        judged_now = self.check.kind is CheckKind.SETUP and options.runs_checks(self.config)
        self.result = self.parent.judge(self) if judged_now else None
        if self.result and self.result.outcome is Outcome.ERROR:
            self._conclude(self.result)

    def runtest(self) -> None:
        self.result = self.result or self.parent.judge(self)
        self._conclude(self.result)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if excinfo.errisinstance(CheckFailedError) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.config.rootpath / self.location[0], 0, self.name

    @property
    def location(self) -> tuple[str, int, str]:
        return self.parent.nodeid, 0, self.name

    def annotate(self, report: pytest.TestReport) -> None:
        """Attaches the result to the report of the phase that decided it, in a form that xdist can send."""
        result = self.result
        if not result or report.when == "teardown" or (report.when == "setup" and result.outcome is not Outcome.ERROR):
            return
        if hasattr(report, "wasxfail") and report.skipped and result.known is None:
            result.known = report.wasxfail or "marked xfail"
        if isinstance(report.longrepr, tuple):  # the place of a skip, which would be this file
            report.longrepr = (self.location[0], 1, report.longrepr[2])
        elif report.failed and report.when == "setup":  # pytest asks `repr_failure` only about the call
            report.longrepr = describe(published_result(result, self.parent.plan.publishable))
        report.duration = result.duration
        report.mcp_unreported = self.is_implicit and report.passed  # type: ignore[attr-defined]
        report.mcp_result = without_defaults(result)  # type: ignore[attr-defined]

    def _conclude(self, result: Result) -> None:
        if result.stderr:
            self.add_report_section("call", "stderr", self.parent.plan.publishable(result.stderr))
        result = published_result(result, self.parent.plan.publishable)  # what pytest is told ends up in JUnit
        self.user_properties += [("requirement", name) for name in result.requirements]
        self.user_properties.append(("outcome", result.outcome.value))
        if result.outcome is Outcome.SKIPPED:
            pytest.skip(result.message)
        if result.outcome is Outcome.UNTESTED:
            pytest.skip(f"untested: {result.message}")
        if result.known is not None:
            self.add_marker(pytest.mark.xfail(reason=result.known, strict=False), append=False)
        elif result.outcome is Outcome.WARNED and not self.parent.plan.strict:
            self.user_properties.append(("warning", result.message))
            return
        if result.outcome is not Outcome.PASSED:
            raise CheckFailedError(describe(result))


def collector_id(target: Target) -> str:
    return PREFIX + target.name


def item_id(target: Target, job: Job) -> str:
    return f"{collector_id(target)}::{item_name(job[0].id, job[1])}"


def item_name(check: str, revision: str) -> str:
    return f"{check}[{revision}]" if revision else check


def result_in(report: object) -> Result | None:
    data = getattr(report, "mcp_result", None)
    return from_data(Result, data) if data else None
