"""Judges a planted client on a thread of this process, which saves the start of an interpreter for each flow."""

from functools import partial
from pathlib import Path

import anyio

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.clients import catalog
from mcp_conformance.clients.define import PythonCheck
from mcp_conformance.clients.launcher import Exit, Launcher
from mcp_conformance.clients.oauth.attempt import attempt
from mcp_conformance.reports.model import Outcome
from mcp_conformance.run.client_run import ClientRun
from mcp_conformance.servers.settings import Settings
from mcp_conformance.targets.target import Command, Target
from tests.oauth import plants

plants.load()
CHECKS = {check.id: check for check in [*catalog.bundled(), *catalog.official(), *catalog.unscored()]}
OURS = [check for name, check in CHECKS.items() if name.startswith("client/authorization/")]
ALL_DRIVERS = [*(check for check in catalog.official() if "/auth/" in check.id), *OURS, *catalog.drivers()]


class OnAThread(Launcher):
    def __init__(self, plant):
        super().__init__()
        self.plant = plant

    async def run(self, command, *_, **__):
        environment = {name: value for name, value in command.env.items() if value}
        return Exit(await anyio.to_thread.run_sync(self.plant.run, command.argv[-1], environment))


def in_deployment(name):
    async def start(context):
        await attempt(context, name)
        return CheckResult(Outcome.PASSED)

    return PythonCheck(id=name, title=name, body=start)


def judge(plant, checks, drivers=(), revision=None):
    """The results by id."""
    revision = revision or plant.revision
    target = Target("planted", command=Command(("planted",), Path.cwd()), role="client")

    async def run_all():
        settings = Settings(revisions=(revision,), tier=1)  # which needs no probe of a scored revision
        async with ClientRun.open(target, settings, str, partial(OnAThread, plant)) as run:
            await run.start([(check, revision) for check in checks], list(drivers))
            return {check.id: (await run.result(check, revision))[0] for check in checks}

    return anyio.run(run_all)


def findings(results):
    problems = (Outcome.FAILED, Outcome.WARNED, Outcome.ERROR)
    return {name: result.message for name, result in results.items() if result.outcome in problems}
