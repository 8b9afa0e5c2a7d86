"""Each real server gives exactly the findings in its baseline, every one confirmed from the wire and the clause."""

import os
from pathlib import Path

import pytest

from tests.interop import catalog, isolated

BASELINES = Path(__file__).with_name("baselines")
PAIRS = [(name, transport) for name, server in catalog.SERVERS.items() for transport in server["commands"]]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "transport"), PAIRS)
def test_its_findings_are_the_known_ones(name, transport, tmp_path):
    """MCP_INTEROP_REPORTS names a folder in which to keep the reports, for `mcp-conformance matrix`."""
    reports = Path(os.environ.get("MCP_INTEROP_REPORTS", tmp_path)).resolve() / f"{name}-{transport}"
    options = [f"--mcp-baseline={BASELINES / name}.yaml", "--mcp-strict", f"--mcp-report={reports}", "-q"]
    assert isolated.run(name, transport, options) == 0
