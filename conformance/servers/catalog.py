"""All the bundled checks, but for the official scenarios, which are scored apart."""

import importlib
import pkgutil
from functools import cache

from mcp_conformance import rules as rules_package
from mcp_conformance.checks.check import REGISTERED, Check
from mcp_conformance.servers import checks
from mcp_conformance.servers.properties import (
    interleaving,  # noqa: F401 (they register the properties)
)
from mcp_conformance.servers.scenario import loader


@cache
def bundled() -> list[Check]:
    files = sorted(file for file in loader.BUNDLED.glob("*/*.yaml") if file.parent.name != "official")
    scenarios = [scenario for file in files for scenario in loader.bundled(file)]
    properties = [check for check in REGISTERED if not check.reads_traffic]
    return _by_area([*scenarios, *properties, *rules()])


@cache
def rules() -> list[Check]:
    for module in [
        *pkgutil.walk_packages(rules_package.__path__, "mcp_conformance.rules."),
        *pkgutil.walk_packages(checks.__path__, "mcp_conformance.servers.checks."),
    ]:
        importlib.import_module(module.name)
    return _by_area([check for check in REGISTERED if check.reads_traffic])


def _by_area(checks: list[Check]) -> list[Check]:
    return sorted(checks, key=lambda check: check.id.partition("/")[0])
