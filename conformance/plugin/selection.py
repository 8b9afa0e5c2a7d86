"""What pytest's selection, markers and ordering mean for checks that run ahead of their items."""

import re
from dataclasses import dataclass, field

import pytest

from mcp_conformance import internals
from mcp_conformance.checks.check import CheckKind
from mcp_conformance.plugin.items import CheckItem


@dataclass
class Selection:
    """An item is selected, excluded, or neither. In the last case its check may still run to give a rule traffic."""

    items: list[CheckItem] = field(default_factory=list)  # those that pytest will run
    excluded: list[CheckItem] = field(default_factory=list)
    is_partial: bool = False

    @classmethod
    def of(cls, session: pytest.Session, collected: list[CheckItem], *, by_id: bool) -> "Selection":
        """An option that picks some checks does not exclude the others. Any other way to drop a check does."""
        config, kept = session.config, set(session.items)
        picks = by_id or _picks(config)
        deselected = tuple(config.getoption("deselect") or ())
        markers = set(re.findall(r"\w+", config.getoption("markexpr")))

        def is_excluded(item: CheckItem) -> bool:
            if item in kept:
                return internals.is_marked_not_to_run(item)
            if not picks or item.nodeid.startswith(deselected) or internals.is_marked_not_to_run(item):
                return True
            return any(marker.name in markers for marker in item.iter_markers())  # as after -m "not NAME"

        excluded = {item for item in collected if item.check.kind is not CheckKind.SETUP and is_excluded(item)}
        items = [item for item in session.items if isinstance(item, CheckItem) and item not in excluded]
        return cls(items, list(excluded), is_partial=len(items) < len(collected))

    def exclude(self, item: CheckItem) -> None:
        self.items.remove(item)
        self.excluded.append(item)
        self.is_partial = True


def _picks(config: pytest.Config) -> bool:
    if config.getoption("lf", False) or config.getoption("stepwise", False):
        return True
    expressions = (config.getoption(name).strip() for name in ("keyword", "markexpr"))
    return any(expression and not re.match(r"not\b", expression) for expression in expressions)


def is_named_by(argument: str, nodeid: str) -> bool:
    """As with pytest's own ids, an argument may leave out the revision, or name a whole server."""
    return nodeid == argument or nodeid.startswith((f"{argument}[", f"{argument}::"))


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
