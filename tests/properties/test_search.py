from functools import partial

import anyio
import hypothesis
import pytest
from hypothesis import strategies as st

from mcp_conformance.servers.properties.search import search

NUMBERS = st.integers(0, 10_000)


def tried(is_failure, **options):
    seen = []

    async def fails(number):
        seen.append(number)
        return is_failure(number)

    anyio.run(partial(search, NUMBERS, fails, **{"examples": 30, "seed": 0} | options))
    return seen


def test_a_failure_shrinks_in_silence(capfd):
    assert min(number for number in tried(lambda number: number > 77) if number > 77) == 78
    assert capfd.readouterr() == ("", "")


def test_a_failure_that_does_not_repeat_ends_the_search():
    answers = iter([False, True])
    assert len(tried(lambda _: next(answers, False))) < 30


def test_an_exception_ends_it_at_once_and_is_not_shrunk():
    seen = []

    def breaks(number):
        seen.append(number)
        raise LookupError

    with pytest.raises(LookupError):
        tried(breaks)
    assert len(seen) == 1


def test_the_users_profile_is_neither_used_nor_changed():
    usual = tried(lambda _: False)
    hypothesis.settings.register_profile("ours", hypothesis.settings())
    hypothesis.settings.register_profile("theirs", max_examples=1, phases=[hypothesis.Phase.explicit])
    hypothesis.settings.load_profile("theirs")
    try:
        assert tried(lambda _: False) == usual
        assert hypothesis.settings().max_examples == 1
    finally:
        hypothesis.settings.load_profile("ours")


@pytest.mark.parametrize("hangs", [True, False])
def test_cancellation_ends_it_without_another_attempt(hangs):
    seen = []

    async def main():
        with anyio.CancelScope() as scope:

            async def fails(number):
                seen.append(number)
                scope.cancel()
                if hangs:
                    await anyio.sleep_forever()
                return False

            await search(NUMBERS, fails, examples=1_000, seed=0)
        return scope.cancelled_caught

    assert anyio.run(main)
    assert len(seen) == 1
