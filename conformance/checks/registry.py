"""The checks that are written in Python. A module registers its own when it is imported."""

import importlib
import pkgutil

from mcp_conformance.checks.check import Check

REGISTERED: list[Check] = []


def register(check: Check) -> None:
    REGISTERED.append(check)


def import_checks(*packages: str) -> None:
    """Imports every module in and below these packages, which are named without `mcp_conformance.`."""
    for package in (importlib.import_module(f"mcp_conformance.{name}") for name in packages):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
