"""What pytest's selection, markers and ordering mean for checks that run ahead of their items."""

from dataclasses import dataclass, field

import pytest

from mcp_conformance import internals
from mcp_conformance.checks.check import CheckKind
from mcp_conformance.plugin.items import CheckItem


@dataclass
class Selection:
    items: list[CheckItem] = field(default_factory=list)  # those that pytest will run
    excluded: list[CheckItem] = field(default_factory=list)  # never run, not even to give a rule traffic
    is_partial: bool = False

    @classmethod
    def of(cls, session: pytest.Session, collected: list[CheckItem]) -> "Selection":
        """An option that picks some checks only passes over the others. Any other way to drop one excludes it."""
        config, kept = session.config, set(session.items)
        keyword = config.getoption("keyword").strip()
        picks = (keyword and not keyword.startswith("not ")) or config.getoption("lf", False)
        deselected = tuple(config.getoption("deselect") or ())
        excluded = {
            item
            for item in collected
            if item.check.kind is not CheckKind.SETUP
            if internals.is_marked_not_to_run(item) or item.nodeid.startswith(deselected) or not (picks or item in kept)
        }
        items = [item for item in session.items if isinstance(item, CheckItem) and item not in excluded]
        return cls(items, list(excluded), is_partial=len(items) < len(collected))


def users_first(items: list[pytest.Item]) -> list[pytest.Item]:
    """Moves the user's scenarios ahead of the other checks of their server.

    A scenario runs only when its item does. Any other item may start the checks that can harm the server, or the rules,
    which must see the scenario's traffic.
    """
    first: dict[object, int] = {}
    position = {}
    for index, item in enumerate(items):
        position[item] = (index, 1)
        if isinstance(item, CheckItem):
            start = first.setdefault(item.parent, index)
            if item.check.from_user:
                position[item] = (start, 0)
    return sorted(items, key=position.__getitem__)
