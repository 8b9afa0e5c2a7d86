"""All the bundled checks of clients."""

from functools import cache

from mcp_conformance.checks.check import Check, CheckKind
from mcp_conformance.checks.registry import REGISTERED, import_checks
from mcp_conformance.clients import loader


def bundled() -> list[Check]:
    """Our own checks, without the official scenarios."""
    return [check for check in _all() if not check.is_official and check.kind is not CheckKind.TRAFFIC_ONLY]


def official() -> list[Check]:
    return [check for check in _in_python() if check.kind is CheckKind.OFFICIAL]


def unscored() -> list[Check]:
    return [check for check in _in_python() if check.kind is CheckKind.UNSCORED]


def traffic_only() -> list[Check]:
    return [check for check in _in_python() if check.kind is CheckKind.TRAFFIC_ONLY]


def rules() -> list[Check]:
    """The checks that are pure functions of a recording."""
    return [check for check in _in_python() if check.reads_traffic]


@cache
def _all() -> list[Check]:
    scenarios = [scenario for file in sorted(loader.FOLDER.glob("*/*.yaml")) for scenario in loader.bundled(file)]
    return sorted([*scenarios, *_in_python()], key=lambda check: check.area)


def _in_python() -> list[Check]:
    import_checks("rules.common", "rules.client", "clients.checks")
    return sorted((check for check in REGISTERED if check.party == "client"), key=lambda check: check.id)
