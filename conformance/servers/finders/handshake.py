"""Versions to ask for, and features that the server does not declare."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import subject
from mcp_conformance.servers.finders.completion import completable
from mcp_conformance.servers.finders.offered import requests
from mcp_conformance.spec.revisions import HANDSHAKE, REVISIONS
from mcp_conformance.wire.listings import LISTS

_MOST = 4


@subject
async def requests_in_unsupported_versions(context: ServerContext) -> list[Json]:
    """Each working request with a `version` from the future, and the probe with some others."""
    probe, *others = await context.once(requests)
    versions = ["2099-01-01", "1999-01-01", "2026-07-29"]
    if not context.profile.spoken & set(HANDSHAKE):
        versions += HANDSHAKE
    pairs = [(probe, version) for version in versions] + [(request, versions[0]) for request in others]
    return [
        request | {"label": f"{request['method']} in {version}", "version": version}
        for request, version in pairs
        if version not in _advertised(context)
    ]


@subject
async def other_advertised_versions(context: ServerContext) -> list[Json]:
    if unknown := [version for version in _advertised(context) if version not in (*REVISIONS, "2024-10-07")]:
        return unknown[:_MOST]
    raise NotApplicableError("supportedVersions has only revisions that other checks cover")


@subject
async def undeclared_lists(context: ServerContext) -> list[Json]:
    if not isinstance(context.profile.introduction.get("capabilities"), dict):
        raise NotTestableError("the server gave no capabilities to compare with", context.profile.opening)
    methods = [method for method, kind in LISTS.items() if kind.capability not in context.profile.capabilities]
    if not methods:
        raise NotApplicableError("the server declares tools, prompts and resources")
    return [{"label": f"no {LISTS[method].capability} capability", "method": method} for method in methods]


@subject
async def blank_completions(context: ServerContext) -> list[Json]:
    """Like `completions`, whether or not the server declares them."""
    return completable(context)


def _advertised(context: ServerContext) -> list[str]:
    versions = context.profile.introduction.get("supportedVersions")
    return [version for version in versions if isinstance(version, str)] if isinstance(versions, list) else []
