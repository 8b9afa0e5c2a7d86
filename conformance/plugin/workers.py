"""pytest-xdist: all the items of a server go to one worker, so the results are those of a run without it."""

from collections.abc import Callable
from typing import Any

import pytest

from mcp_conformance.plugin.closing import Closing


class Workers:
    def __init__(self, survey: Callable[[], dict[str, Any]], closing: Closing) -> None:
        self._survey, self._closing = survey, closing

    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput.update(self._survey())

    @pytest.hookimpl(tryfirst=True)
    def pytest_xdist_make_scheduler(self, config: pytest.Config, log: Any) -> Any:
        from xdist.scheduler import LoadFileScheduling  # type: ignore[import-untyped,import-not-found,unused-ignore]

        return LoadFileScheduling(config, log)  # an item's "file" is its server

    def pytest_testnodedown(self, node: Any) -> None:
        self._closing.take_from_worker(getattr(node, "workeroutput", {}))
