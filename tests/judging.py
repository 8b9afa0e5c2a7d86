"""Runs the engine without pytest, which is quicker for the many tests that only need its results."""

import shlex
from contextlib import ExitStack, contextmanager
from pathlib import Path

import anyio

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.stages import stage_of
from mcp_conformance.reports.model import Outcome
from mcp_conformance.run.server_run import SETUP, ServerRun
from mcp_conformance.servers import catalog, official
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.settings import Settings
from mcp_conformance.targets.target import Command, Target
from tests.planted.harness import serve

FINDINGS = (Outcome.FAILED, Outcome.WARNED, Outcome.ERROR)


class Trials(ActiveCheck):
    async def run(self, context):
        await context.once(all_trials)
        return CheckResult(Outcome.PASSED)


TRIALS = Trials(id="trials", title="Tries each tool, prompt and resource")


def checks_of(area):
    return [check for check in catalog.bundled() if check.id.startswith(f"{area}/")]


def target_for(address, **fields):
    """For what `serve` yields."""
    if isinstance(address, str):
        return Target("planted", url=address, **fields)
    if isinstance(address, tuple):
        return Target("planted", address[0], Command(tuple(address[1]), Path.cwd()), **fields)
    return Target("planted", command=Command(tuple(address), Path.cwd()), **fields)


def option_for(address):
    return "--mcp-server=" + (address if isinstance(address, str) else shlex.join(address))


def judge(target, checks=None, traffic_sources=None, inspect=None, **settings):
    """The results of some checks, given as objects or ids, or of all. `inspect` sees the run before it ends."""
    known = {check.id: check for check in catalog.bundled()}
    checks = [known[check] if isinstance(check, str) else check for check in (known if checks is None else checks)]

    async def run_all():
        async with ServerRun.open(target, Settings(**settings), clean=str) as run:
            jobs = [(check, revision) for check in sorted(checks, key=stage_of) for revision in run.contexts]
            jobs = [(SETUP, "")] * bool(run.failure) + jobs
            await run.start(jobs, [*official.checks(), *known.values()] if traffic_sources is None else traffic_sources)
            results = [(await run.result(*job))[0] for job in jobs]
            if inspect:
                inspect(run)
        return results

    return anyio.run(run_all)


@contextmanager
def planted(plant):
    """The plant's server as a target."""
    with ExitStack() as stack:
        address, *replicas = (stack.enter_context(serve(plant)) for _ in range(1 + plant.replicas))
        yield target_for(address, replicas=tuple(replicas), headers=dict(plant.headers))


def judge_plant(plant, checks=None, **settings):
    with planted(plant) as target:
        revisions = (plant.revision,) if plant.revision else ()
        return judge(target, checks, **{"revisions": revisions} | settings | dict(plant.settings))


def findings(results):
    return [
        f"{each.outcome} {each.id}[{each.revision}]: {each.message}"
        for each in results
        if each.outcome in FINDINGS and not each.explained_by
    ]
