"""All the bundled checks, but for the official scenarios, which are scored apart."""

import importlib
import pkgutil
from functools import cache
from types import ModuleType

from mcp_conformance import properties as properties_package
from mcp_conformance import rules as rules_package
from mcp_conformance.checks import REGISTERED, Check
from mcp_conformance.engine import loader

# These import Hypothesis, which is slow to load, and register nothing.
_ON_DEMAND = ("strategies",)


@cache
def bundled() -> list[Check]:
    files = sorted(file for file in loader.BUNDLED.glob("*/*.yaml") if file.parent.name != "official")
    scenarios = [scenario for file in files for scenario in loader.bundled(file)]
    return _by_area([*scenarios, *_registered_in(properties_package), *rules()])


@cache
def rules() -> list[Check]:
    return _by_area(_registered_in(rules_package, reads_traffic=True))


def _registered_in(package: ModuleType, *, reads_traffic: bool = False) -> list[Check]:
    for module in pkgutil.iter_modules(package.__path__):
        if module.name not in _ON_DEMAND:
            importlib.import_module(f"{package.__name__}.{module.name}")
    return [check for check in REGISTERED if check.reads_traffic == reads_traffic]


def _by_area(checks: list[Check]) -> list[Check]:
    return sorted(checks, key=lambda check: check.id.partition("/")[0])
