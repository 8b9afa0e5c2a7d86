"""What scenarios can go through with `each:`: things found on the server.

Each is an async function of the context, registered with `@subject`, that returns plain data. A `label` member names an
item in findings. With nothing to return it raises NotApplicableError or NotTestableError, which says why.
"""

import importlib
import pkgutil
from collections.abc import Awaitable, Callable
from functools import cache

from mcp_conformance.jsondata import Json
from mcp_conformance.servers.context import ServerContext

Finder = Callable[[ServerContext], Awaitable[list[Json]]]
_finders: dict[str, Finder] = {}


def subject(finder: Finder) -> Finder:
    _finders[finder.__name__.replace("_", "-")] = finder
    return finder


@cache
def finders() -> dict[str, Finder]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return _finders
