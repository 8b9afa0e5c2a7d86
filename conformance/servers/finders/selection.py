"""Chooses among what was found. Where items are left out, the reports say so."""

from collections.abc import Awaitable

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.servers.context import Item, ServerContext


def at_least_one(items: list[Item], reason: str) -> list[Item]:
    """With no item, the check is skipped for this reason."""
    if not items:
        raise NotApplicableError(reason)
    return items


async def if_any(search: Awaitable[list[Item]]) -> list[Item]:
    """For a check that can do without what a finder looks for."""
    try:
        return await search
    except (NotApplicableError, NotTestableError):
        return []


def at_most(
    context: ServerContext, items: list[Item], most: int = 8, noun: str = "requests that ask for input"
) -> list[Item]:
    note = f"Some checks tested only {most} of the {noun}."
    if len(items) > most and note not in context.notes:
        context.notes.append(note)
    return items[:most]


def even_sample(context: ServerContext, items: list[Item], most: int, noun: str) -> list[Item]:
    """Items at equal distances, with the first and the last."""
    if len(items) <= most or context.settings.examples:
        return items
    context.notes.append(f"Only {most} of {len(items):,} {noun} were sampled; with --mcp-examples, all are tried.")
    return [items[index * (len(items) - 1) // (most - 1)] for index in range(most)]
