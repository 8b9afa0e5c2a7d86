"""Each real client gives exactly the findings in its baseline, every one confirmed from the wire and the clause."""

import os
import sys
from pathlib import Path

import pytest

from mcp_conformance import yamlfile
from tests.interop import catalog, isolated
from tests.interop.sdk_clients import run_isolated

BASELINES = Path(__file__).with_name("baselines") / "clients"
CLIENTS = yamlfile.load(Path(__file__).with_name("clients.yaml"))


@pytest.mark.slow
@pytest.mark.parametrize("transport", ["http", "stdio"])
@pytest.mark.parametrize("name", CLIENTS)
def test_its_findings_are_the_known_ones(name, transport, tmp_path):
    """MCP_INTEROP_REPORTS names a folder in which to keep the reports, for `mcp-conformance matrix`."""
    command = catalog.fill(CLIENTS[name][transport], dir=isolated.installed_folder(CLIENTS[name]["package"]))
    reports = Path(os.environ.get("MCP_INTEROP_REPORTS", tmp_path)).resolve() / f"client-{name}-{transport}"
    options = [f"--mcp-baseline={BASELINES / name}.yaml", "--mcp-strict", f"--mcp-report={reports}", "-q"]
    assert run_isolated([sys.executable, "-m", "pytest", f"--mcp-client={command}", *options], tmp_path) == 0
