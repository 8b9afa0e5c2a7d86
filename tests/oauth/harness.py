"""Judges a planted client's OAuth, on a thread of this process."""

from functools import partial
from pathlib import Path

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.clients import catalog
from mcp_conformance.clients.define import PythonClientCheck
from mcp_conformance.clients.oauth.attempt import attempt
from mcp_conformance.reports.model import Outcome
from mcp_conformance.targets.target import Command, Target
from tests.clients.harness import ThreadLauncher, judge_client
from tests.oauth import plants

plants.load()
CHECKS = {check.id: check for check in [*catalog.bundled(), *catalog.official(), *catalog.unscored()]}
OURS = [check for name, check in CHECKS.items() if name.startswith("client/authorization/")]
ALL_TRAFFIC_SOURCES = [*(check for check in catalog.official() if "/auth/" in check.id), *OURS, *catalog.traffic_only()]


def in_deployment(name):
    async def start(context):
        await attempt(context, name)
        return CheckResult(Outcome.PASSED)

    return PythonClientCheck(id=name, title=name, body=start)


def judge(plant, checks, traffic_sources=(), revision=None):
    """The results by id."""
    target = Target("planted", command=Command(("planted",), Path.cwd()), role="client")
    settings = {"revisions": (revision or plant.revision,), "tier": 1}  # a tier's revision needs no probe
    return {
        result.id: result
        for result in judge_client(target, checks, traffic_sources, partial(ThreadLauncher, plant), **settings)
    }


def judge_plain(plant, checks, traffic_sources=(), **settings):
    """As a client with {url} in its command."""
    target = Target("planted", command=Command(("planted", "{url}"), Path.cwd()), role="client")
    launcher = partial(ThreadLauncher, plant)
    results = judge_client(target, checks, traffic_sources, launcher, revisions=(plant.revision,), **settings)
    return {result.id: result for result in results}


def findings(results):
    problems = (Outcome.FAILED, Outcome.WARNED, Outcome.ERROR)
    return {name: result.message for name, result in results.items() if result.outcome in problems}
