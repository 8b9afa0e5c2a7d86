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
from mcp_conformance.plugin.items import collector_id, result_in
from mcp_conformance.plugin.suite import Suite
from mcp_conformance.plugin.summary import write_summary
from mcp_conformance.reports import files
from mcp_conformance.reports.model import Outcome, Report, Result, Server
from mcp_conformance.reports.publishing import published_report, published_result
from mcp_conformance.reports.storage import from_data, to_data
from mcp_conformance.reports.text import plural, printable
from mcp_conformance.run import sdks
from mcp_conformance.run.exit_policy import Circumstances, ExitCode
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
_TRAFFIC_SAVED = "Traffic: {} (credentials are masked, but it holds private data: all arguments and results)"
_RAN_AHEAD = (
    "A hook stopped {} that may have run already. To keep a check from running, use a skip marker or --deselect."
)


class SessionReporter:
    def __init__(self, config: pytest.Config, suite: Suite) -> None:
        self._config, self._suite, self._plan, self._policy = config, suite, suite.plan, suite.policy
        self._report = Report(
            servers=[],
            results=[],
            version=__version__,
            command=suite.plan.command_lines.invocation(),
            started=datetime.now(UTC).isoformat(timespec="seconds"),
            tier=suite.policy.tier,
            named_revisions=list(suite.policy.named_revisions),
        )
        self._collectors = set(map(collector_id, suite.plan.targets))
        self._results: dict[str, Result] = {}  # by the id of their item
        self._finished_tests = 0  # ours and the user's
        self._ran_ahead: set[str] = set()  # the ids of items that a hook stopped too late
        self._started = time.monotonic()
        self._narrowed = False
        self._circumstances = Circumstances()
        self._exit_code: ExitCode | None = None
        self._notes: list[str] = []
        self._statuses = _STATUSES | (_QUIETLY_UNTESTED if options.given(config, "traffic") else {})

    def take_from_worker(self, output: dict[str, str]) -> None:
        if _WORKER_KEY in output:
            sent = json.loads(output[_WORKER_KEY])
            self._report.servers += [from_data(Server, data) for data in sent["servers"]]
            self._narrowed |= sent["narrowed"]
            self._circumstances.complaints += sent["complaints"]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "teardown":
            self._finished_tests += 1
        if report.nodeid.partition("::")[0] not in self._collectors:
            if report.when == "call" or report.failed:
                self._circumstances.own_tests[report.outcome] += 1
        elif result := result_in(report):
            if not report.mcp_unreported:
                self._results[report.nodeid] = result
        elif report.when != "teardown" and not report.passed:  # a marker, a hook or a worker's crash stopped the check
            self._narrowed = True
            if getattr(report, "mcp_ran_ahead", False):
                self._ran_ahead.add(report.nodeid)

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, object] | None:
        if getattr(report, "mcp_unreported", False):
            return "", "", ""
        if hasattr(report, "mcp_result") and not hasattr(report, "wasxfail"):
            return self._statuses.get((report.outcome, report.mcp_result["outcome"]))
        return None

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if not options.runs_checks(self._config) or exitstatus == pytest.ExitCode.USAGE_ERROR:
            return
        self._attempt(self._save_traffic)
        if options.is_worker(self._config):
            self._send_to_controller()
            return
        finished = exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)
        reached_all = self._finished_tests >= session.testscollected and not session.shouldfail
        self._complete(cut_short=not (finished and reached_all))
        self._circumstances.runner_failed = exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
        # The files hold the conclusion, and a failure to write them changes it.
        for step in (self._settle_baseline, self._write_files):
            self._attempt(step)
            code, self._report.conclusion = self._policy.decide(self._report, self._circumstances)
        self._exit_code = code
        if finished:
            session.exitstatus = pytest.ExitCode(code)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> Generator[None, object, object]:
        """Our summary comes after all of pytest's sections, so that the verdict is on the last screen."""
        with rearranged(terminalreporter, self._results, partial(published_result, hide=self._plan.publishable)):
            returned = yield
        if self._exit_code is not None:
            write_summary(
                terminalreporter,
                self._report,
                notes=self._notes,
                complaints=self._circumstances.complaints,
                strict=self._policy.strict,
                passes=self._exit_code is ExitCode.PASSED,
            )
        return returned

    def _attempt(self, step: Callable[[], None]) -> None:
        """A file that cannot be written fails the run, but does not keep the others from being written."""
        try:
            step()
        except InputError as error:
            self._circumstances.complaints.append(self._plan.clean(str(error)))

    def _send_to_controller(self) -> None:
        output = {
            "servers": list(map(to_data, self._suite.servers())),
            "narrowed": self._suite.narrowed(),
            "complaints": self._circumstances.complaints,
        }
        # As text, since xdist cannot send every number and string that a listing may hold.
        self._config.workeroutput[_WORKER_KEY] = json.dumps(output)  # type: ignore[attr-defined]

    def _complete(self, *, cut_short: bool) -> None:
        report, targets = self._report, self._plan.targets
        known = {server.name: server for server in report.servers + self._suite.servers()}
        report.servers = [
            known.get(each.name) or Server(each.name, "http" if each.url else "stdio", role=each.role)
            for each in targets
        ]
        order = {target.name: index for index, target in enumerate(targets)}
        report.results = sorted(self._results.values(), key=lambda result: order[result.server])
        report.duration = round(time.monotonic() - self._started, 3)
        if cut_short:
            report.partial = "it was cut short"
        if self._narrowed or self._suite.narrowed():
            report.partial = "only some checks were selected"
        if self._ran_ahead:
            self._notes.append(_RAN_AHEAD.format(plural(len(self._ran_ahead), "check")))
        for server in report.servers:
            self._name_sdk_faults(server)
        listed = {name for server in report.servers for name in server.tools.names}
        if listed and not report.partial:
            unknown = unknown_tools("a scenario file's `tools:`", self._plan.settings.samples, listed)
            self._circumstances.complaints += map(self._plan.clean, unknown)

    def _name_sdk_faults(self, server: Server) -> None:
        """Only now, since recognizing an SDK takes the whole recording."""
        results = self._report.only(server.name).results if server.sdk else []
        for result in results:
            result.sdk = sdks.fault_behind(result, server.sdk)
        failing = [each for each in results if each.outcome is Outcome.FAILED or self._policy.strict]
        faults = [(each.id, each.sdk) for each in failing if each.sdk and each.known is None]
        checks, target = list(dict.fromkeys(check for check, _ in faults)), self._plan.runs[server.name].target
        for _, fault in faults:
            fault.baseline_command = self._plan.command_lines.baselining(target, checks, set(server.tools.names))

    def _save_traffic(self) -> None:
        if path := self._plan.traffic_file:
            from mcp_conformance.run import saved_traffic

            for run in self._suite.runs():
                saved_traffic.append(path, run)
            self._notes.append(_TRAFFIC_SAVED.format(printable(str(path))))

    def _settle_baseline(self) -> None:
        self._circumstances.complaints += self._policy.settle_baseline(self._report)
        if self._policy.baseline and self._policy.updates_baseline:
            self._notes.append(f"Updated {self._policy.baseline.path}")

    def _write_files(self) -> None:
        if folder := self._plan.report_folder:
            files.write_all(published_report(self._report, self._plan.publishable), folder)
            self._notes.append(f"Report: {folder / 'report.html'}")
