"""Finds the things on a server that checks build on, such as the tools that work.

A finder is an async function of the context. With nothing to return it raises NotApplicableError or NotTestableError,
which says why. A `@subject` returns plain data, for `each:` in scenarios; `label` names an item in findings.
"""

import importlib
import pkgutil
from collections.abc import Awaitable, Callable
from functools import cache, wraps

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json
from mcp_conformance.servers.context import Found, ServerContext

Finder = Callable[[ServerContext], Awaitable[Found]]
_subjects: dict[str, Finder[list[Json]]] = {}


def cached(find: Finder[Found]) -> Finder[Found]:
    """Runs a finder once for each revision, even if it finds nothing: the search may call tools that write."""

    @wraps(find)
    async def search(context: ServerContext) -> Found | Exception:
        try:
            return await find(context)
        except (NotApplicableError, NotTestableError) as error:
            if isinstance(error, NotTestableError) and error.call and error.call.disregarded:
                raise  # the cause was temporary
            return error

    @wraps(find)
    async def find_once(context: ServerContext) -> Found:
        if isinstance(found := await context.once(search), Exception):
            raise found
        return found

    return find_once


def subject(find: Finder[list[Json]]) -> Finder[list[Json]]:
    return _subjects.setdefault(find.__name__.replace("_", "-"), cached(find))


@cache
def subjects() -> dict[str, Finder[list[Json]]]:
    """By name."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return _subjects
