"""The official suite's scored scenarios, from `scenarios/official/`."""

from functools import cache

from mcp_conformance.checks import Check


@cache
def checks() -> list[Check]:
    return []
