"""`mcp-conformance run`: pytest with this plugin alone, whatever pytest set-up the folder or the environment has."""

import os
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pytest

from mcp_conformance import plugin
from mcp_conformance.commands.environment import undo_uvx_path
from mcp_conformance.plugin import options


def run(arguments: Sequence[str]) -> int:
    undo_uvx_path()
    with tempfile.TemporaryDirectory() as scratch:
        empty_ini = Path(scratch, "pytest.ini")
        empty_ini.write_text("[pytest]\n")
        standalone = _Standalone()
        # Not among the arguments, which reports show as the user's.
        isolation = ["-c", str(empty_ini), "--rootdir=.", "--noconftest", "--no-header", "-p", "no:cacheprovider"]
        os.environ.update(PYTEST_ADDOPTS=shlex.join(isolation), PYTEST_PLUGINS="", PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")
        return int(pytest.main(list(arguments), plugins=[plugin, standalone]))


class _Standalone:
    def __init__(self) -> None:
        self._environment = dict(os.environ)

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        # Servers inherit the environment, and must get the user's.
        for name in os.environ.keys() - self._environment.keys():
            del os.environ[name]
        os.environ.update(self._environment)
        config.stash[options.PROGRAM] = "mcp-conformance run"
        if not options.switched_on(config) and not config.option.help:
            raise pytest.UsageError("name what to test, as in --mcp-server=COMMAND; --help lists the options")
