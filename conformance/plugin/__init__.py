"""The pytest plugin. Until an option switches the suite on, it imports nothing else of it."""

from collections.abc import Generator

import pytest

from mcp_conformance.plugin import options


def pytest_addoption(parser: pytest.Parser) -> None:
    options.add_ini_keys(parser)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser) -> Generator[None, object, object]:
    # Late, so that the names that other plugins and conftest files have taken are known.
    try:
        return (yield)
    finally:
        options.add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    if options.switched_on(config) and not config.option.help:
        from mcp_conformance.plugin.suite import install

        install(config)
    else:
        options.refuse_strays(config)
