"""The tools that the user names, against those that the servers list."""

from collections.abc import Iterable, Set

from mcp_conformance.errors import nearest
from mcp_conformance.settings import CALL_MODES


def unknown_tools(source: str, names: Iterable[str], listed: Set[str], *, ignore_case: bool = False) -> list[str]:
    """A complaint for each name that no server lists."""
    fold = str.casefold if ignore_case else str
    known = set(map(fold, listed))
    return [
        f"{source} names '{name}', but no server lists that tool{_hint(name, listed)}"
        for name in names
        if fold(name) not in known
    ]


def named_in(calls: Iterable[str]) -> list[str]:
    """The words of --mcp-call that are names of tools."""
    return [word for word in calls if word not in CALL_MODES]


def _hint(name: str, listed: Set[str]) -> str:
    if name[1:] in listed and name[0] in "!-^~":
        return f"; to leave a tool out, write --mcp-never-call={name[1:]}"
    return nearest(name, sorted(listed))
