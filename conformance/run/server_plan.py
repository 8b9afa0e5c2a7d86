"""Which checks a server gets. Import it only when needed: the server side is slow to load, and a client needs none."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from mcp_conformance.checks.check import Check
from mcp_conformance.rules.server.hosts import HOSTS
from mcp_conformance.run.base import PlannedRun
from mcp_conformance.run.official import Requested
from mcp_conformance.run.results import Clean
from mcp_conformance.run.server_run import SETUP, ServerRun
from mcp_conformance.servers import catalog, official
from mcp_conformance.servers.hosts import host_check
from mcp_conformance.servers.scenario import loader
from mcp_conformance.settings import Settings
from mcp_conformance.targets.target import Target


def all_checks() -> list[Check]:
    return [*catalog.bundled(), *official.checks(), *map(host_check, HOSTS)]


def user_files(paths: list[Path]) -> loader.UserFiles:
    return loader.users(paths, {check.id for check in catalog.bundled()})


def planned(
    targets: list[Target], settings: Settings, clean: Clean, users: Sequence[Check], requested: Requested
) -> Iterator[PlannedRun]:
    ours = [*official.checks(), *catalog.rules()] if settings.tier else catalog.bundled()
    named = requested.among(official.unscored()) if requested else []
    checks = [*ours, *named, *users, *map(host_check, settings.hosts)]
    for target in targets:
        opener = partial(ServerRun.open, target, settings, clean)
        yield PlannedRun(target, opener, SETUP, checks, traffic_sources=[*official.checks(), *ours])
