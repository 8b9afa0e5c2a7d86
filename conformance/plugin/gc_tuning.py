"""Makes garbage collection rarer, in a run that has none of the user's tests."""

import gc

import pytest

# A run keeps nearly all that it allocates, so frequent collections find little.
_ALLOCATIONS_PER_COLLECTION = 100_000


def collect_less_often(config: pytest.Config) -> None:
    thresholds = gc.get_threshold()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION, *thresholds[1:])
    config.add_cleanup(lambda: gc.set_threshold(*thresholds))
    config.pluginmanager.register(_FreezeAtExit())


class _FreezeAtExit:
    @pytest.hookimpl(tryfirst=True)
    def pytest_unconfigure(self) -> None:
        gc.freeze()  # pytest collects several times on its way out
