"""Whom a finding hurts, from `impact.yaml`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.reports.model import Hurts
from mcp_conformance.spec.requirements import Requirement

_HURT_BY_GROUP = {
    "security": Hurts.SECURITY,
    "invalid-clients": Hurts.INVALID_CLIENTS,
    "invalid-servers": Hurts.INVALID_SERVERS,
}


@cache
def groups() -> dict[str, set[str]]:
    return {name: set(text.split()) for name, text in yamlfile.load(Path(__file__).with_name("impact.yaml")).items()}


def hurts(requirements: Iterable[Requirement]) -> Hurts | None:
    """The most urgent, for a check that claims several."""
    return min(map(_hurts, requirements), key=list(Hurts).index, default=None)


def is_common(requirement: str) -> bool:
    return requirement in groups()["common"]


def _hurts(requirement: Requirement) -> Hurts:
    listed = (hurt for group, hurt in _HURT_BY_GROUP.items() if requirement.id in groups()[group])
    return next(listed, Hurts.VALID_CLIENTS if requirement.party == "server" else Hurts.VALID_SERVERS)
