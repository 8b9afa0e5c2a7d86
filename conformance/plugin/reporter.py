"""Builds the report from pytest's own, and ends the run with it: files, baseline, exit code and summary."""

import json
import time
from collections.abc import Callable, Generator
from datetime import UTC, datetime
from functools import partial

import pytest

from mcp_conformance import __version__
from mcp_conformance.errors import InputError
from mcp_conformance.plugin import options
from mcp_conformance.plugin.failure_sections import rearranged
from mcp_conformance.plugin.items import PREFIX, result_in
from mcp_conformance.plugin.plan import Plan
from mcp_conformance.plugin.summary import write_summary
from mcp_conformance.reports import files
from mcp_conformance.reports.model import Outcome, Report, Result, Server
from mcp_conformance.reports.publishing import published_report, published_result
from mcp_conformance.reports.storage import from_data, to_data
from mcp_conformance.run import sdks
from mcp_conformance.run.exit_policy import Circumstances, ExitCode, ExitPolicy
from mcp_conformance.run.tool_names import unknown_tools

_STATUSES = {
    ("passed", "warned"): ("warned", "w", ("WARNED", {"yellow": True})),
    ("skipped", "untested"): ("untested", "u", ("UNTESTED", {"yellow": True})),
    # Most checks do not apply, and their letters would hide the others.
    ("skipped", "skipped"): ("skipped", "", "SKIPPED"),
    ("failed", "error"): ("error", "E", "ERROR"),
}
_QUIETLY_UNTESTED = {("skipped", "untested"): ("untested", "", ("UNTESTED", {"yellow": True}))}  # most, in a recording
_WORKER_KEY = "mcp-conformance"


class SessionReporter:
    def __init__(
        self,
        config: pytest.Config,
        plan: Plan,
        policy: ExitPolicy,
        servers: Callable[[], list[Server]],
        narrowed: Callable[[], bool],
    ) -> None:
        self._config, self._plan, self._policy = config, plan, policy
        self._own_servers, self._own_narrowed = servers, narrowed
        self._is_worker = hasattr(config, "workerinput")
        self._report = Report(
            [], [], __version__, plan.command_lines.invocation(), datetime.now(UTC).isoformat(timespec="seconds")
        )
        self._report.tier = policy.tier
        self._report.named_revisions = list(policy.named_revisions)
        self._results: dict[str, Result] = {}  # by the id of their item
        self._started = time.monotonic()
        self._narrowed = False
        self._circumstances = Circumstances()
        self._passes = False
        self._notes: list[str] = []
        self._statuses = _STATUSES | (_QUIETLY_UNTESTED if options.given(config, "traffic") else {})
        if plan.report_folder and writes_reports(config):
            files.check_folder(plan.report_folder)

    def take_from_worker(self, output: dict[str, str]) -> None:
        sent = json.loads(output.get(_WORKER_KEY, "{}"))
        self._report.servers += [from_data(Server, data) for data in sent.get("servers", [])]
        self._narrowed |= bool(sent.get("narrowed"))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if result := result_in(report):
            self._report.results += [] if report.mcp_unreported else [result]
            self._results[report.nodeid] = result
        elif report.nodeid.startswith(PREFIX):
            self._narrowed |= report.when != "teardown" and not report.passed  # a marker or a hook stopped the check
        elif report.when == "call" or report.failed:
            self._circumstances.own_tests[report.outcome] += 1

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, object] | None:
        if getattr(report, "mcp_unreported", False):
            return "", "", ""
        if hasattr(report, "mcp_result") and not hasattr(report, "wasxfail"):
            return self._statuses.get((report.outcome, report.mcp_result["outcome"]))
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if self._is_worker:
            output = {"servers": list(map(to_data, self._own_servers())), "narrowed": self._own_narrowed()}
            # As text, since xdist cannot send every number and string that a listing may hold.
            self._config.workeroutput[_WORKER_KEY] = json.dumps(output)  # type: ignore[attr-defined]
        if not writes_reports(self._config) or exitstatus == pytest.ExitCode.USAGE_ERROR:
            return
        finished = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        self._complete(cut_short=not finished or bool(session.shouldfail))
        self._circumstances.runner_failed = exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
        for step in (self._settle_baseline, self._write_files):
            try:
                step()
            except InputError as error:
                self._circumstances.complaints.append(self._plan.clean(str(error)))
            code, self._report.conclusion = self._policy.decide(self._report, self._circumstances)
        self._passes = code is ExitCode.PASSED
        if finished:
            session.exitstatus = pytest.ExitCode(code)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> Generator[None, object, object]:
        """Our summary comes after all of pytest's sections, so that the verdict is on the last screen."""
        with rearranged(terminalreporter, self._results, partial(published_result, hide=self._plan.publishable)):
            returned = yield
        if self._results and not self._is_worker:
            write_summary(
                terminalreporter,
                self._report,
                notes=self._notes,
                complaints=self._circumstances.complaints,
                strict=self._policy.strict,
                passes=self._passes,
            )
        return returned

    def _complete(self, *, cut_short: bool) -> None:
        report, targets = self._report, self._plan.targets
        known = {server.name: server for server in report.servers + self._own_servers()}
        report.servers = [
            known.get(each.name) or Server(each.name, "http" if each.url else "stdio", role=each.role)
            for each in targets
        ]
        order = {target.name: index for index, target in enumerate(targets)}
        report.results.sort(key=lambda result: order[result.server])
        report.duration = round(time.monotonic() - self._started, 3)
        if cut_short:
            report.partial = "it was cut short"
        if self._narrowed or self._own_narrowed():
            report.partial = "only some checks were selected"
        for server in report.servers:
            self._name_sdk_faults(server)
        listed = {name for server in report.servers for name in server.tools.names}
        if listed and not report.partial:
            unknown = unknown_tools("a scenario file's `tools:`", self._plan.settings.samples, listed)
            self._circumstances.complaints += map(self._plan.clean, unknown)

    def _name_sdk_faults(self, server: Server) -> None:
        """Only now, since recognizing an SDK takes the whole recording."""
        results = [result for result in self._report.results if result.server == server.name and server.sdk]
        for result in results:
            result.sdk = sdks.fault_behind(result, server.sdk)
        failing = [each for each in results if each.outcome is Outcome.FAILED or self._policy.strict]
        faults = [(each.id, each.sdk) for each in failing if each.sdk and each.known is None]
        checks, target = list(dict.fromkeys(check for check, _ in faults)), self._plan.runs[server.name].target
        for _, fault in faults:
            fault.baseline_command = self._plan.command_lines.baselining(target, checks, set(server.tools.names))

    def _settle_baseline(self) -> None:
        self._circumstances.complaints += self._policy.settle_baseline(self._report)
        if self._policy.baseline and self._policy.updates_baseline:
            self._notes.append(f"Updated {self._policy.baseline.path}")

    def _write_files(self) -> None:
        if folder := self._plan.report_folder:
            files.write_all(published_report(self._report, self._plan.publishable), folder)
            self._notes.append(f"Report: {folder / 'report.html'}")


def writes_reports(config: pytest.Config) -> bool:
    return not hasattr(config, "workerinput") and not config.option.collectonly
