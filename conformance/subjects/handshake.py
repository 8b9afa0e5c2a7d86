"""Versions to ask for, and features that the server does not declare."""

from mcp_conformance.client.lane import Lane
from mcp_conformance.client.listings import LISTS
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json
from mcp_conformance.spec.revisions import HANDSHAKE, REVISIONS
from mcp_conformance.subjects import subject
from mcp_conformance.subjects.completion import completable
from mcp_conformance.subjects.offered import requests

_MOST = 4


@subject
async def requests_in_unsupported_versions(lane: Lane) -> list[Json]:
    """Each working request with a `version` from the future, and the probe with some others."""
    probe, *others = await lane.once(requests)
    versions = ["2099-01-01", "1999-01-01", "2026-07-29"]
    if not lane.found.spoken & set(HANDSHAKE):
        versions += HANDSHAKE
    pairs = [(probe, version) for version in versions] + [(request, versions[0]) for request in others]
    return [
        request | {"label": f"{request['method']} in {version}", "version": version}
        for request, version in pairs
        if version not in _advertised(lane)
    ]


@subject
async def other_advertised_versions(lane: Lane) -> list[Json]:
    if unknown := [version for version in _advertised(lane) if version not in (*REVISIONS, "2024-10-07")]:
        return unknown[:_MOST]
    raise NotApplicableError("supportedVersions has only revisions that other checks cover")


@subject
async def undeclared_lists(lane: Lane) -> list[Json]:
    if not isinstance(lane.introduction.get("capabilities"), dict):
        raise NotTestableError("the server gave no capabilities to compare with", lane.opening)
    methods = [method for method, kind in LISTS.items() if kind.capability not in lane.capabilities]
    if not methods:
        raise NotApplicableError("the server declares tools, prompts and resources")
    return [{"label": f"no {LISTS[method].capability} capability", "method": method} for method in methods]


@subject
async def blank_completions(lane: Lane) -> list[Json]:
    """Like `completions`, whether or not the server declares them."""
    return completable(lane)


def _advertised(lane: Lane) -> list[str]:
    versions = lane.introduction.get("supportedVersions")
    return [version for version in versions if isinstance(version, str)] if isinstance(versions, list) else []
