"""All the bundled checks, but for the official scenarios, which are scored apart."""

import importlib
import pkgutil
from functools import cache

from mcp_conformance import rules as rules_package
from mcp_conformance.checks import REGISTERED, Check
from mcp_conformance.engine import loader
from mcp_conformance.properties import arguments, interleaving  # noqa: F401 (they register the properties)


@cache
def bundled() -> list[Check]:
    files = sorted(file for file in loader.BUNDLED.glob("*/*.yaml") if file.parent.name != "official")
    scenarios = [scenario for file in files for scenario in loader.bundled(file)]
    properties = [check for check in REGISTERED if not check.reads_traffic]
    return _by_area([*scenarios, *properties, *rules()])


@cache
def rules() -> list[Check]:
    for module in pkgutil.iter_modules(rules_package.__path__):
        importlib.import_module(f"{rules_package.__name__}.{module.name}")
    return _by_area([check for check in REGISTERED if check.reads_traffic])


def _by_area(checks: list[Check]) -> list[Check]:
    return sorted(checks, key=lambda check: check.id.partition("/")[0])
