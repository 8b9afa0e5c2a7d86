"""A server's entry in the report, as far as a recording shows it: what it lists, and what was used."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

from mcp_conformance.reports.model import Listings, Server, ToolSummary, Usage
from mcp_conformance.reports.publishing import map_strings
from mcp_conformance.rules.server.hosts import tool_summary
from mcp_conformance.run import sdks
from mcp_conformance.run.results import Clean
from mcp_conformance.run.usage import usage_rows
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.profile import Profile
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.usage import usage_of

_NOT_COMPARED = ("icons", "_meta")  # and possibly large


def describe(
    name: str,
    transport: str,
    recording: Recording,
    profiles: Sequence[Profile],
    clean: Clean,
    refusal: Callable[[str], str] = lambda tool: "",
) -> Server:
    """`profiles` has the newest revision first. `refusal` says why a tool may not be called, if that is so."""
    server, clean = Server(name, transport, [profile.revision for profile in profiles]), cache(clean)
    if profiles:
        server.tools, server.listings = _tools(profiles[0], clean), _listings(profiles[0], clean)
    server.usage = [_row(row, clean, refusal) for row in usage_rows(recording, profiles)]
    server.sdk = sdks.recognize(recording)
    return server


def _tools(profile: Profile, clean: Clean) -> ToolSummary:
    tools = tool_summary(profile.items("tools/list"))
    tools.largest = {clean(name): size for name, size in tools.largest.items()}
    tools.undescribed = list(map(clean, tools.undescribed))
    tools.names = list(map(clean, profile.tools))
    return tools


def _listings(profile: Profile, clean: Clean) -> Listings | None:
    """A list that the server does not declare is empty, so that `diff` sees the loss of a whole capability."""
    if not profile.introduction and not profile.listings:
        return None
    listings: Listings = {kind.noun: {} for method, kind in LISTS.items() if method not in profile.unread_lists}
    for listed in usage_of(profile, []):
        if listed.kind in listings:
            kept = {key: value for key, value in listed.item.items() if key not in _NOT_COMPARED}
            listings[listed.kind][clean(listed.name)] = map_strings(kept, clean)
    return listings


def _row(row: Usage, clean: Clean, refusal: Callable[[str], str]) -> Usage:
    reason = "" if row.calls else (row.kind == "tool" and refusal(row.name)) or "nothing in this run asked for it"
    stderr = row.stderr and clean(row.stderr)
    return replace(row, name=clean(row.name), error=clean(row.error), not_called=clean(reason), stderr=stderr)
