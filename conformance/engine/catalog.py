"""All the bundled checks."""

import importlib
import pkgutil
from functools import cache

from mcp_conformance import properties, rules
from mcp_conformance.checks import REGISTERED, Check
from mcp_conformance.engine import loader

# The only module of these packages that imports Hypothesis, which is slow, and registers nothing.
_ON_DEMAND = ("strategies",)


@cache
def bundled() -> list[Check]:
    """Without the official scenarios, which are scored apart."""
    for package in (properties, rules):
        for module in pkgutil.iter_modules(package.__path__):
            if module.name not in _ON_DEMAND:
                importlib.import_module(f"{package.__name__}.{module.name}")
    files = sorted(file for file in loader.BUNDLED.glob("*/*.yaml") if file.parent.name != "official")
    scenarios = [scenario for file in files for scenario in loader.bundled(file)]
    return sorted([*scenarios, *REGISTERED], key=lambda check: check.id.partition("/")[0])
