"""All the bundled checks of servers, but for the official scenarios, which are scored apart."""

from functools import cache
from importlib import import_module

from mcp_conformance.checks.check import Check
from mcp_conformance.checks.registry import REGISTERED, import_checks
from mcp_conformance.checks.scenario_files import BUNDLED
from mcp_conformance.servers.scenario import loader


@cache
def bundled() -> list[Check]:
    files = sorted(file for file in BUNDLED.glob("*/*.yaml") if file.parent.name != "official")
    scenarios = [scenario for file in files for scenario in loader.bundled(file)]
    for name in ("arguments", "interleaving"):  # their neighbours import Hypothesis, which takes long
        import_module(f"mcp_conformance.servers.properties.{name}")
    return sorted([*scenarios, *_in_python()], key=lambda check: check.area)


def rules() -> list[Check]:
    """The checks that judge what the others sent."""
    return sorted((check for check in _in_python() if check.reads_traffic), key=lambda check: check.area)


def _in_python() -> list[Check]:
    import_checks("rules.common", "rules.server", "servers.checks")
    return sorted((check for check in REGISTERED if check.party == "server"), key=lambda check: check.id)
