"""What the plugin asks of a run, whether of a server, a client or a recording."""

from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol

from mcp_conformance.checks.check import Check
from mcp_conformance.reports.model import Result, Server
from mcp_conformance.targets.target import Target
from mcp_conformance.wire.recording import Recording

Job = tuple[Check, str]  # and its revision


class Run(Protocol):
    failure: str  # why the target could not be judged; empty if it can be

    @property
    def recording(self) -> Recording:
        """The traffic so far."""

    @property
    def revisions(self) -> list[str]:
        """The revisions that it has results for, the newest first."""

    @property
    def own_name(self) -> str:
        """The name that the target gives itself, or an empty one."""

    def tool_names(self, revision: str = "") -> set[str] | None:
        """Of a live server that has listed its tools."""

    async def start(self, reported: list[Job], drivers: list[Check]) -> None:
        """Starts on the jobs whose results will be asked for."""

    def known_result(self, check: Check, revision: str) -> Result | None:
        """The result, if it is available without waiting."""

    async def result(self, check: Check, revision: str) -> tuple[Result, str]:
        """Waits for the result. Also returns the id of the check whose traffic showed the finding."""

    async def server(self) -> Server:
        """The target's entry in the report."""


@dataclass(frozen=True)
class PlannedRun:
    target: Target
    open: Callable[[], AbstractAsyncContextManager[Run]]  # finds the revisions; leaving it ends all that it started
    setup: Check  # reports `Run.failure`, and each revision that was asked for and is not spoken
    checks: Sequence[Check]  # each gets an item in each revision
    drivers: Sequence[Check] = ()  # run unreported, to give the selected rules traffic to judge
