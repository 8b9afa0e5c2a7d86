"""The tools of the official suite's test server."""

from collections.abc import Set
from functools import cache
from pathlib import Path

from mcp_conformance import yamlfile

# A real server may have a tool called test_sampling, but hardly this many such names.
_FIXTURES_OF_A_SET = 5


@cache
def fixtures(kind: str) -> frozenset[str]:
    """`ordinary`, `special` or `may-fail`."""
    return frozenset(yamlfile.load(Path(__file__).with_suffix(".yaml"))[kind])


def fixtures_among(tools: Set[str]) -> Set[str]:
    return tools & (fixtures("ordinary") | fixtures("special"))


def carries_fixtures(tools: Set[str]) -> bool:
    return len(tools & fixtures("ordinary")) >= _FIXTURES_OF_A_SET
