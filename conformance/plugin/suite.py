"""The suite as pytest sees it: collects the checks of each server, and gets each item its result."""

from collections.abc import Generator
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

import pytest

from mcp_conformance.checks.check import CheckKind, Job
from mcp_conformance.checks.stages import Stage, stage_of
from mcp_conformance.plugin import options
from mcp_conformance.plugin.engine_thread import EngineThread
from mcp_conformance.plugin.items import CheckItem, ServerChecks, collector_id, item_id, item_name
from mcp_conformance.plugin.plan import Plan
from mcp_conformance.plugin.selection import Selection, is_named_by, users_first
from mcp_conformance.reports.model import PROBLEMS, Outcome, Result, Server
from mcp_conformance.run.base import Run
from mcp_conformance.run.exit_policy import ExitPolicy
from mcp_conformance.targets.target import Target

if TYPE_CHECKING:
    from mcp_conformance.plugin.fixture import ConformanceClient

NAME = "mcp-conformance-suite"


class Suite:
    def __init__(self, config: pytest.Config, plan: Plan, policy: ExitPolicy) -> None:
        self.config, self.plan, self.policy = config, plan, policy
        # The revisions that each server has items for; an empty one stands for a set-up that failed.
        self._revisions: dict[str, list[str]] = getattr(config, "workerinput", {}).get(NAME, {})
        self._tools: dict[str, set[str]] = {}  # of each server that has listed them
        self._named: list[str] = []  # the arguments that are ids of our items
        self._collected: list[CheckItem] = []
        self._selection = Selection()
        self._started: dict[str, Run] = {}
        # Not a cached property: pytest 8.2 reads every attribute of a plugin before it collects.
        self._official_results = cache(self._wait_for_official_results)

    @cached_property
    def engine(self) -> EngineThread:
        engine = EngineThread(self.plan, self._say)
        self.config.add_cleanup(engine.close)
        return engine

    def started(self, target: Target) -> Run:
        """The target's run. Its checks start with its first item, so an xdist worker starts only what it was given."""
        if target.name not in self._started:
            run = self._started[target.name] = self.engine.run_for(target)
            jobs = [(item.check, item.revision) for item in self._selection.items if item.target is target]
            excluded = {item.check for item in self._selection.excluded if item.target is target}
            traffic_sources = [check for check in self.plan.runs[target.name].traffic_sources if check not in excluded]
            self.engine.call(run.start, jobs, traffic_sources)
            if self.policy.baseline and run.revisions:
                self.policy.baseline.introduce(target.name, run.identity.get("name", ""))
        return self._started[target.name]

    def runs(self) -> list[Run]:
        """Those that this process has started."""
        return list(self._started.values())

    def servers(self) -> list[Server]:
        return [self.engine.call(run.server) for run in self.runs()]

    def narrowed(self) -> bool:
        return self._selection.is_partial

    def probe_for_workers(self) -> dict[str, dict[str, list[str]]]:
        """Probes once for all workers, which must collect the same items."""
        for target in self.plan.targets:
            if target.name not in self._revisions:
                self._revisions_of(target)
                self.engine.release(target.name)
        return {NAME: self._revisions}

    @pytest.hookimpl(wrapper=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None, object, object]:
        for target in self.plan.targets:
            self._revisions_of(target)
        self._stop_on_unknown_tools(session)
        arguments = self.config.args if options.has_paths(self.config) else []
        self._named = [argument for argument in arguments if self._names_items(argument)]
        self.config.args = [argument for argument in arguments if argument not in self._named]
        return (yield)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            ours = [
                ServerChecks.from_parent(
                    collector, target=target, jobs=self._jobs(target), judge=self._judge, plan=self.plan
                )
                for target in self.plan.targets
            ]
            # After the user's Python tests, whose traffic the rules judge too.
            report.result = [*(report.result or []), *ours]
        return report

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "conformance_client" in metafunc.fixturenames:
            clients = [
                pytest.param(partial(self._client, target, revision), id=f"{revision}@{collector_id(target)}")
                for target in self.plan.servers
                for revision in filter(None, self._revisions_of(target))
            ]
            metafunc.parametrize("conformance_client", clients, indirect=True)

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # around --lf too
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, object, object]:
        """No selection hides that a server could not be judged."""
        self._collected = [item for item in items if isinstance(item, CheckItem)]
        setup = [item for item in self._collected if item.check.kind is CheckKind.SETUP]
        items[:] = [item for item in items if item not in setup and self._is_named(item)]
        try:
            return (yield)
        finally:
            items[:] = [item for item in setup if not item.check.reads_traffic] + users_first(items)
            items += [item for item in setup if item.check.reads_traffic]

    @pytest.hookimpl(trylast=True)
    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._selection = Selection.of(session, self._collected, by_id=bool(self._named))
        setup = [item for item in self._collected if item.check.kind is CheckKind.SETUP]
        for item in setup:
            item.is_implicit = self.narrowed() and len(setup) < len(session.items)
        if options.runs_checks(self.config):
            return
        for name, run in self.engine.runs.items():
            if not run.revisions:  # no item will run to say why
                self._say(f"{name}: {self.plan.clean(run.failure)}")
                session.testsfailed += 1

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, CheckItem):
            item.annotate(report)
            if report.when != "teardown" and not report.passed and not hasattr(report, "mcp_result"):
                report.mcp_ran_ahead = self._withdraw(item)  # type: ignore[attr-defined]
        return report

    @pytest.hookimpl(optionalhook=True)
    def pytest_timeout_set_timer(self, item: pytest.Item) -> bool | None:
        """pytest-timeout must not time a check: it has limits of its own, and a rule waits for the whole run."""
        return isinstance(item, CheckItem) or None

    def _names_items(self, argument: str) -> bool:
        """pytest takes any other argument for a path, and reports one that it cannot find."""
        for target in self.plan.targets:
            if argument.partition("::")[0] == collector_id(target):
                ids = (item_id(target, job) for job in self._jobs(target))
                has_failed = "" in self._revisions_of(target)  # its set-up item will say why it has no other
                return has_failed or any(is_named_by(argument, nodeid) for nodeid in ids)
        return False

    def _is_named(self, item: pytest.Item) -> bool:
        if not self._named or not isinstance(item, CheckItem):
            return True
        return any(is_named_by(argument, item.nodeid) for argument in self._named)

    def _withdraw(self, item: CheckItem) -> bool:
        """For an item that a marker or a hook has stopped. Returns whether its check may have run all the same."""
        if item not in self._selection.items:
            return False
        self._selection.exclude(item)
        run = self._started.get(item.target.name)
        return run is not None and self.engine.call(run.withdraw, (item.check, item.revision))

    def _stop_on_unknown_tools(self, session: pytest.Session) -> None:
        if self._tools and (complaints := self.plan.unknown_tools(set[str]().union(*self._tools.values()))):
            unlisted = [target.name for target in self.plan.servers if target.name not in self._tools]
            for line in [*complaints, *(f"The tools of {name} could not be listed" for name in unlisted)]:
                self._say(self.plan.clean(line))
            session.shouldfail = "stopped before any tool was called"
            raise session.Failed(session.shouldfail)

    def _client(self, target: Target, revision: str) -> "ConformanceClient":
        from mcp_conformance.plugin.fixture import ConformanceClient
        from mcp_conformance.run.server_run import ServerRun

        run = self.started(target)
        assert isinstance(run, ServerRun)
        return ConformanceClient(self.engine, run, revision)

    def _revisions_of(self, target: Target) -> list[str]:
        if target.name not in self._revisions:
            run = self.engine.run_for(target)
            self._revisions[target.name] = [*([""] if run.failure else []), *run.revisions]
            if (tools := run.tool_names()) is not None:
                self._tools[target.name] = tools
        return self._revisions[target.name]

    def _jobs(self, target: Target) -> list[Job]:
        revisions, planned = self._revisions_of(target), self.plan.runs[target.name]
        asked = self.plan.settings.revisions if self.plan.names_revisions else ()
        unsupported = [name for name in asked if name not in revisions]
        setup = [(planned.setup, name) for name in ([""] if "" in revisions else unsupported)]
        return setup + [
            (check, revision)
            for stage in Stage
            for revision in filter(None, revisions)
            for check in planned.checks
            if stage_of(check) is stage and (revision in check.revisions or not check.is_official)
        ]

    def _judge(self, item: CheckItem) -> Result:
        result, origin = self._result(item)
        is_setup = item.check is self.plan.runs[item.target.name].setup
        if is_setup and not any(item.revision in spoken for spoken in self._revisions.values()):
            result.outcome = Outcome.ERROR  # the user asked for a revision that no server speaks
            result.message += f"; it was judged in {', '.join(self.started(item.target).revisions)}"
        if result.outcome in PROBLEMS and item.check.kind is not CheckKind.SETUP:
            # A rule runs the bundled scenarios for their traffic, but the user's only if they are selected.
            sender = self.policy.checks.get(origin)
            names = dict.fromkeys([*([origin] if sender and sender.kind is CheckKind.USER else []), item.check.id])
            items = [item_name(name, item.revision) for name in names]
            tools = self.started(item.target).tool_names(item.revision)
            result.reproduce = self.plan.command_lines.reproduction(item.target, item.revision, items, tools)
            result.known = self.policy.excuse(result, self._official_results, whole_run=not self.narrowed())
        return result

    def _result(self, item: CheckItem) -> tuple[Result, str]:
        run = self.started(item.target)
        if result := run.known_result(item.check, item.revision):
            return result, ""
        return self.engine.call(run.result, item.check, item.revision)

    def _wait_for_official_results(self) -> list[Result]:
        return [self._result(item)[0] for item in self._selection.items if item.check.kind is CheckKind.OFFICIAL]

    def _say(self, text: str) -> None:
        if terminal := self.config.pluginmanager.get_plugin("terminalreporter"):
            terminal.write_line(text)
            terminal.flush()
