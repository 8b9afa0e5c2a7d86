"""The pytest plugin. Until an option switches the suite on, it imports nothing else of it."""

from collections.abc import Generator
from typing import TYPE_CHECKING

import pytest

from mcp_conformance.plugin import options

if TYPE_CHECKING:
    from mcp_conformance.plugin.fixture import ConformanceClient


def pytest_addoption(parser: pytest.Parser) -> None:
    options.add_ini_keys(parser)


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, parser: pytest.Parser
) -> Generator[None, object, object]:
    # Late, so that the names that other plugins and conftest files have taken are known.
    try:
        return (yield)
    finally:
        options.add_options(early_config, parser)


def pytest_configure(config: pytest.Config) -> None:
    if options.switched_on(config) and not config.option.help:
        from mcp_conformance.plugin import gc_tuning

        if not options.has_paths(config):
            gc_tuning.collect_less_often(config)
        from mcp_conformance.plugin.installation import install

        install(config)
    else:
        options.refuse_options_without_target(config)


@pytest.fixture
def conformance_client(request: pytest.FixtureRequest) -> "ConformanceClient":
    """A client for the server under test. The test runs once for each server and revision."""
    if not options.switched_on(request.config):
        pytest.skip("needs --mcp-server or --mcp-config")
    client: ConformanceClient = request.param()
    return client
