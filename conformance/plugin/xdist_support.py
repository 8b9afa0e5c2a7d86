"""pytest-xdist: all the items of a server go to one worker, so the results are those of a run without it."""

from typing import Any

import pytest

from mcp_conformance import internals
from mcp_conformance.plugin.items import PREFIX, collector_id
from mcp_conformance.plugin.reporter import SessionReporter
from mcp_conformance.plugin.suite import Suite


class XdistSupport:
    def __init__(self, suite: Suite, reporter: SessionReporter) -> None:
        self._suite, self._reporter = suite, reporter
        self._pooled = suite.plan.settings.tier is not None  # a tier compares the servers, so they share a worker
        self._scopes = sorted(map(collector_id, suite.plan.targets), key=len, reverse=True)

    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput.update(self._suite.probe_for_workers())

    @pytest.hookimpl(tryfirst=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        from xdist.scheduler import LoadScopeScheduling

        scheduler = LoadScopeScheduling(config, log)
        internals.group_items_by(scheduler, self._scope_of)
        return scheduler

    def pytest_testnodedown(self, node: Any) -> None:
        self._reporter.take_from_worker(getattr(node, "workeroutput", {}))

    def _scope_of(self, nodeid: str) -> str:
        """A user's test that has the fixture names its server in its id."""
        scope = next((scope for scope in self._scopes if f"@{scope}" in nodeid), nodeid.partition("::")[0])
        return PREFIX if self._pooled and scope in self._scopes else scope
