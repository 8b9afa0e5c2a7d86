"""Builds the parts of a run from its options, and registers them with pytest."""

import io
import sys

import pytest

from mcp_conformance.checks.check import Check
from mcp_conformance.errors import InputError
from mcp_conformance.plugin import options
from mcp_conformance.plugin.plan import Plan
from mcp_conformance.plugin.reporter import SessionReporter
from mcp_conformance.plugin.suite import NAME, Suite
from mcp_conformance.plugin.xdist_support import XdistSupport
from mcp_conformance.reports import files
from mcp_conformance.reports.text import printable
from mcp_conformance.run.exit_policy import ExitPolicy


def install(config: pytest.Config) -> None:
    writes_files = options.runs_checks(config) and not options.is_worker(config)
    try:
        if writes_files and (folder := options.path(config, "report")):
            files.invalidate_badges(folder)  # first, since the run may end at any later point
        plan = Plan(config)
        if writes_files and plan.report_folder:
            files.check_folder(plan.report_folder)
        if writes_files and plan.traffic_file:
            from mcp_conformance.run import saved_traffic

            saved_traffic.start_file(plan.traffic_file)
        suite = Suite(config, plan, _exit_policy(config, plan))
        reporter = SessionReporter(config, suite)
    except InputError as error:
        raise pytest.UsageError(printable(str(error))) from None
    if isinstance(sys.stdout, io.TextIOWrapper):
        # For one character that the terminal lacks, pytest would escape a whole finding, its line ends included.
        sys.stdout.reconfigure(errors="backslashreplace")
    config.pluginmanager.register(suite, NAME)
    config.pluginmanager.register(reporter)
    if config.pluginmanager.hasplugin("xdist"):
        config.pluginmanager.register(XdistSupport(suite, reporter))


def _exit_policy(config: pytest.Config, plan: Plan) -> ExitPolicy:
    # A baseline may also name checks that this run lacks, which otherwise need not be loaded.
    named = [entry.check for entry in plan.baseline.entries] if plan.baseline else []
    others: list[Check] = []
    if plan.baseline:
        from mcp_conformance.run import server_plan

        others += server_plan.all_checks()
    if set(named) - {check.id for check in others}:
        from mcp_conformance.clients import catalog

        others += [*catalog.bundled(), *catalog.official()]
    return ExitPolicy(
        checks={check.id: check for check in [*others, *plan.checks]},
        strict=plan.strict,
        tier=plan.settings.tier,
        roles=tuple(dict.fromkeys(target.role for target in plan.targets)),
        named_revisions=plan.settings.revisions if plan.names_revisions else (),
        some_servers_only=bool(options.value(config, "select")),
        baseline=plan.baseline,
        updates_baseline=plan.updates_baseline,
    )
