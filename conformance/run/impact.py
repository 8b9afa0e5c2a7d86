"""Whom a finding hurts, from `impact.yaml`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.reports.model import Hurts


@cache
def groups() -> dict[str, set[str]]:
    return {name: set(text.split()) for name, text in yamlfile.load(Path(__file__).with_name("impact.yaml")).items()}


def hurts(requirements: Iterable[str]) -> Hurts | None:
    """The most urgent, for a check that claims several."""
    return min(map(_hurts, requirements), key=list(Hurts).index, default=None)


def is_common(requirement: str) -> bool:
    return requirement in groups()["common"]


def _hurts(requirement: str) -> Hurts:
    if requirement in groups()["security"]:
        return Hurts.SECURITY
    return Hurts.INVALID_CLIENTS if requirement in groups()["invalid-clients"] else Hurts.VALID_CLIENTS
