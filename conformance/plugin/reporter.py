"""Builds the report from pytest's own, and ends the run with it: files, baseline, exit code and summary."""

import time
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime

import pytest

from mcp_conformance import __version__
from mcp_conformance.errors import InputError, nearest
from mcp_conformance.plugin.items import PREFIX, result_in
from mcp_conformance.plugin.plan import Plan
from mcp_conformance.plugin.terminal import Summary
from mcp_conformance.reports import baseline, files, pages, verdict
from mcp_conformance.reports.model import PROBLEMS, Outcome, Report, Result, Server
from mcp_conformance.reports.storage import from_data, to_data
from mcp_conformance.reports.text import plural
from mcp_conformance.servers.settings import CALL_MODES

_STATUSES = {
    "warned": ("warned", "w", ("WARNED", {"yellow": True})),
    "untested": ("untested", "u", ("UNTESTED", {"yellow": True})),
    "skipped": ("skipped", "", "SKIPPED"),  # most checks do not apply, and their letters would hide the others
}
_WORKER_KEY = "mcp-conformance"


class SessionReporter:
    def __init__(
        self, config: pytest.Config, plan: Plan, servers: Callable[[], list[Server]], narrowed: Callable[[], bool]
    ) -> None:
        self._config, self._plan, self._own_servers, self._own_narrowed = config, plan, servers, narrowed
        self._is_worker = hasattr(config, "workerinput")
        self._report = Report([], [], __version__, plan.command, datetime.now(UTC).isoformat(timespec="seconds"))
        self._report.tier = plan.settings.tier
        self._started = time.monotonic()
        self._narrowed = False
        self._other_failures = 0
        self._own_tests: Counter[str] = Counter()  # the outcomes of the user's Python tests
        self._passes = False
        self._notes: list[str] = []
        self._complaints: list[str] = []
        if plan.report_folder and not self._is_worker and not config.option.collectonly:
            files.check_folder(plan.report_folder)

    def take_from_worker(self, output: dict[str, dict[str, list[object]]]) -> None:
        sent = output.get(_WORKER_KEY, {})
        self._report.servers += [from_data(Server, data) for data in sent.get("servers", [])]
        self._narrowed |= bool(sent.get("narrowed"))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        result = result_in(report)
        if self._plan.report_folder and result and not self._report.results and not self._is_worker:
            pages.compile_report_page()  # the server is at work meanwhile
        if result:
            self._report.results.append(result)
        elif report.when == "call" or report.failed:
            self._own_tests[report.outcome] += 1
        if report.failed and not (result and result.area == "official"):
            self._other_failures += 1

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, object] | None:
        if report.nodeid.startswith(PREFIX) and not report.failed and not hasattr(report, "wasxfail"):
            return _STATUSES.get(getattr(report, "mcp_result", {}).get("outcome", ""))
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if self._is_worker:
            output = {"servers": list(map(to_data, self._own_servers())), "narrowed": self._own_narrowed()}
            self._config.workeroutput[_WORKER_KEY] = output  # type: ignore[attr-defined]
            return
        if self._config.option.collectonly:
            return
        report = self._complete(session, exitstatus)
        if report.tier and exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) and not report.partial:
            session.exitstatus = pytest.ExitCode.OK if self._meets_tier(session) else pytest.ExitCode.TESTS_FAILED
        if session.exitstatus == pytest.ExitCode.OK and self._judged_nothing():
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED
        self._complaints += self._unknown_tools()
        for finish in (self._settle_baseline, self._write_files):
            try:
                finish()
            except InputError as error:
                self._complaints.append(self._plan.clean(str(error)))
            if self._complaints and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
            self._passes = session.exitstatus == pytest.ExitCode.OK
            report.conclusion = self._conclusion()

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self._report.results and not self._is_worker:
            summary = Summary(terminalreporter, self._report, strict=self._plan.strict)
            summary.write(self._notes, self._complaints, passes=self._passes)

    def _complete(self, session: pytest.Session, exitstatus: int) -> Report:
        report, targets = self._report, self._plan.targets
        known = {server.name: server for server in report.servers + self._own_servers()}
        report.servers = [known.get(each.name, Server(each.name, "http" if each.url else "stdio")) for each in targets]
        order = {target.name: index for index, target in enumerate(targets)}
        report.results.sort(key=lambda result: order[result.server])
        report.duration = round(time.monotonic() - self._started, 3)
        if exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) or session.shouldfail:
            report.partial = "it was cut short"
        if self._narrowed or self._own_narrowed():
            report.partial = "only some checks were selected"
        return report

    def _judged_nothing(self) -> bool:
        report = self._report
        judged = {result.server for result in report.results if result.outcome in (*PROBLEMS, Outcome.PASSED)}
        return not (judged or self._own_tests["passed"]) if report.partial else len(judged) < len(report.servers)

    def _conclusion(self) -> str:
        """Why the exit code is not the one that the verdict suggests."""
        report, whole = self._report, verdict.verdict(self._report)
        failed = plural(whole.counts[Outcome.FAILED] + whole.counts[Outcome.ERROR], "failed check")
        if self._passes and whole.status in (verdict.Status.FAILED, verdict.Status.ERROR):
            if self._plan.baseline:
                return f"The run passes: nothing new fails, beside {failed} already known"
            if report.partial:
                return f"The run passes: the tier does not count its {failed}"
            return f"The run passes: tier {report.tier} is met, in spite of {failed}"
        if self._passes:
            return "The selected checks pass; a verdict takes a whole run" if report.partial else ""
        fresh = verdict.count(result for result in report.results if result.known is None)
        tier = verdict.tier_verdict(report)
        if report.tier and tier and not (tier.reaches(report.tier) or report.partial or self._plan.baseline):
            return f"The run fails: tier {report.tier} is not met"
        causes = {
            f"{plural(fresh[Outcome.WARNED], 'warning')} under --mcp-strict": self._plan.strict * fresh[Outcome.WARNED],
            "the baseline or an option needs mending, as the log says": self._complaints,
            f"{self._own_tests['failed']} of your own tests failed": self._own_tests["failed"],
            "nothing was judged": not whole.counts.judged,
        }
        cause = next((words for words, holds in causes.items() if holds), "")
        return f"The run fails: {cause}" if cause and not fresh[Outcome.FAILED] + fresh[Outcome.ERROR] else ""

    def _meets_tier(self, session: pytest.Session) -> bool:
        tier = verdict.tier_verdict(self._report)
        assert tier
        assert self._report.tier
        # With a baseline, what counts is that nothing new fails. The score stays as it is.
        reached = not session.testsfailed if self._plan.baseline else tier.reaches(self._report.tier)
        return reached and not self._other_failures

    def _settle_baseline(self) -> None:
        plan, known = self._plan, self._plan.baseline
        if not known:
            return
        # After a partial run a rule may pass only because the offending traffic was never sent.
        rules = {check.id for check in plan.checks if check.reads_traffic} if self._report.partial else set()
        results = [each for each in self._report.results if plan.binds(each.area) and not _passed_one_of(each, rules)]
        if plan.updates_baseline:
            baseline.update(known.path, results, strict=plan.strict)
            self._notes.append(f"Updated {known.path}")
        else:
            self._complaints += known.complaints(results, plan.known_checks, strict=plan.strict)

    def _write_files(self) -> None:
        if folder := self._plan.report_folder:
            files.write_all(self._report, folder)
            self._notes.append(f"Report: {folder / 'report.html'}")

    def _unknown_tools(self) -> list[str]:
        """A misspelt name must not pass for a tool that was tested."""
        settings = self._plan.settings
        listed = {name for server in self._report.servers for name in server.tools.names}
        named = {*settings.calls, *settings.samples} - CALL_MODES
        unknown = sorted(named - listed) if listed and not self._report.partial else []
        return [self._plan.clean(f"no server lists the tool '{name}'{nearest(name, listed)}") for name in unknown]


def _passed_one_of(result: Result, checks: set[str]) -> bool:
    return result.outcome is Outcome.PASSED and result.id in checks
