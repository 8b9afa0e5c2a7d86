"""pytest-xdist: all the items of a server go to one worker, so the results are those of a run without it."""

from collections.abc import Callable
from typing import Any

import pytest

from mcp_conformance.plugin.items import PREFIX
from mcp_conformance.plugin.reporter import SessionReporter
from mcp_conformance.targets.target import Target


class Workers:
    def __init__(self, targets: list[Target], survey: Callable[[], dict[str, Any]], closing: SessionReporter) -> None:
        self._survey, self._closing = survey, closing
        self._scopes = sorted((PREFIX + target.name for target in targets), key=len, reverse=True)

    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput.update(self._survey())

    @pytest.hookimpl(tryfirst=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        from xdist.scheduler import LoadScopeScheduling

        scheduler = LoadScopeScheduling(config, log)
        scheduler._split_scope = self._scope_of  # the method that xdist's own schedulers override
        return scheduler

    def pytest_testnodedown(self, node: Any) -> None:
        self._closing.take_from_worker(getattr(node, "workeroutput", {}))

    def _scope_of(self, nodeid: str) -> str:
        """A user's test that has the fixture names its server in its id."""
        return next((scope for scope in self._scopes if f"@{scope}" in nodeid), nodeid.partition("::")[0])
