"""Every use of a private member of pytest, xdist or Hypothesis. Each function says what it does without its member.

The plugin loads this module in every pytest run, so it imports those libraries only inside functions.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

_MEMBER_CHANGED = (ImportError, AttributeError, TypeError)


def registered_flags(parser: Any) -> set[str]:
    """The options that pytest's parser has so far. Otherwise none, and pytest itself reports a clash of names."""
    with suppress(*_MEMBER_CHANGED):
        groups = [parser._anonymous, *parser._groups]
        return {flag for group in groups for option in group.options for flag in option.names()}
    return set()


def is_marked_not_to_run(item: Any) -> bool:
    """Whether a marker will keep pytest from running the item. Otherwise conditions are taken to be true."""
    if not any(marker.name in ("skip", "skipif", "xfail") for marker in item.iter_markers()):
        return False
    with suppress(*_MEMBER_CHANGED):
        from _pytest.outcomes import Failed
        from _pytest.skipping import evaluate_skip_marks, evaluate_xfail_marks

        try:
            xfail = None if item.config.getoption("runxfail") else evaluate_xfail_marks(item)
            return bool(evaluate_skip_marks(item) or (xfail and not xfail.run))
        except Failed:  # an invalid condition, which pytest reports when it sets the item up
            return True
    return any(
        marker.name in ("skip", "skipif") or not marker.kwargs.get("run", True) for marker in item.iter_markers()
    )


def group_items_by(scheduler: Any, scope_of: Callable[[str], str]) -> None:
    """Tells xdist's LoadScopeScheduling which items share a worker. Otherwise it groups them by their collector, which
    still keeps the checks of each server together."""
    scheduler._split_scope = scope_of


def skip_source_constants(when: Callable[[], bool]) -> None:
    """Hypothesis mixes in constants from the source of all loaded modules, and caches them in `.hypothesis/`. No
    setting turns that off. Otherwise generated input is still valid, but also depends on the user's code."""
    with suppress(*_MEMBER_CHANGED):
        from hypothesis.internal.conjecture import providers

        provider: Any = providers.HypothesisProvider
        draw = provider._maybe_draw_constant
        provider._maybe_draw_constant = lambda *args, **keywords: None if when() else draw(*args, **keywords)


def skip_random_registration() -> None:
    """In each new thread, Hypothesis registers a source of seeds, at the cost of a full garbage collection. A seeded
    test draws nothing from it. Otherwise the run is only slower."""
    with suppress(*_MEMBER_CHANGED):
        from random import Random

        from hypothesis import core

        if core.threadlocal._hypothesis_global_random is None:
            core.threadlocal._hypothesis_global_random = Random()
