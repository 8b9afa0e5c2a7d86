"""Switches off what pytest and Python do for the user's tests, in a run that has none."""

import gc
import sys

import pytest

# A run keeps nearly all that it allocates, so frequent collections find little.
_ALLOCATIONS_PER_COLLECTION = 5_000


def trim(config: pytest.Config) -> None:
    # pytest would compile the whole suite and Hypothesis again to rewrite their assertions, which costs seconds
    # in each new environment.
    sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not config.pluginmanager.rewrite_hook]  # type: ignore[comparison-overlap]

    thresholds = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION, *thresholds[1:])
    config.add_cleanup(lambda: gc.set_threshold(*thresholds))
    config.pluginmanager.register(sys.modules[__name__])


@pytest.hookimpl(tryfirst=True)
def pytest_unconfigure() -> None:
    gc.freeze()  # pytest collects several times on its way out
