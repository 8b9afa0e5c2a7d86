from dataclasses import dataclass

import anyio

from mcp_conformance.checks import Check, Verdict
from mcp_conformance.client.settings import Settings
from mcp_conformance.engine.run import Run
from mcp_conformance.reports.model import Outcome
from tests.judging import target_for
from tests.planted.harness import serve

REVISION = "2026-07-28"


def test_the_users_turn_waits_for_harmful_checks_that_were_asked_for_before_it():
    ended = []

    @dataclass(frozen=True, kw_only=True, eq=False)
    class Harmful(Check):
        async def run(self, lane):
            await anyio.sleep(0.05)
            ended.append(self.id)
            return Verdict(Outcome.PASSED)

    async def as_with_failures_first(url):
        jobs = [(Harmful(id=name, title=name, alone=True), REVISION) for name in ("first", "second")]
        async with Run.open(target_for(url), Settings(), clean=str) as run:
            await run.start(jobs, [])
            await run.result(*jobs[0])
            async with run.own_turn():
                assert ended == ["first", "second"]

    with serve(transport="http", speaks=(REVISION,)) as url:
        anyio.run(as_with_failures_first, url)
