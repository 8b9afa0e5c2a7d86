from dataclasses import dataclass

import anyio

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.reports.model import Outcome
from mcp_conformance.run.server_run import ServerRun
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.settings import Settings
from tests.judging import target_for
from tests.planted.harness import serve

REVISION = "2026-07-28"


def test_the_users_turn_waits_for_harmful_checks_that_were_asked_for_before_it():
    ended = []

    @dataclass(frozen=True, kw_only=True, eq=False)
    class Harmful(ActiveCheck):
        async def run(self, context):
            await anyio.sleep(0.05)
            ended.append(self.id)
            return CheckResult(Outcome.PASSED)

    async def as_with_failures_first(url):
        jobs = [(Harmful(id=name, title=name, alone=True), REVISION) for name in ("first", "second")]
        async with ServerRun.open(target_for(url), Settings(), clean=str) as run:
            await run.start(jobs, [])
            await run.result(*jobs[0])
            async with run.user_turn():
                assert ended == ["first", "second"]

    with serve(transport="http", speaks=(REVISION,)) as url:
        anyio.run(as_with_failures_first, url)
