"""Each real server gives exactly the findings in its baseline, every one confirmed from the wire and the clause."""

import os
from pathlib import Path

import pytest

from mcp_conformance.reports import storage
from mcp_conformance.reports.model import PROBLEMS
from mcp_conformance.run import sdks
from tests.interop import catalog, isolated

BASELINES = Path(__file__).with_name("baselines")
PAIRS = [(name, transport) for name, server in catalog.SERVERS.items() for transport in server["commands"]]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "transport"), PAIRS)
def test_its_findings_are_the_known_ones(name, transport, tmp_path):
    """MCP_INTEROP_REPORTS names a folder in which to keep the reports, for `mcp-conformance matrix`."""
    reports = Path(os.environ.get("MCP_INTEROP_REPORTS", tmp_path)).resolve() / f"{name}-{transport}"
    options = [f"--mcp-baseline={BASELINES / name}.yaml", "--mcp-strict", f"--mcp-report={reports}", "-q"]
    status = isolated.run(name, transport, options)
    results, errors = storage.load(reports).results, catalog.SERVERS[name].get("errors", [])
    assert {result.id for result in results if result.outcome in PROBLEMS and result.known is None} == set(errors)
    assert status == (1 if errors else 0)
    applicable = {result.id for result in results if result.outcome != "skipped"}
    faults = [fault for sdk in sdks.known()["sdks"] for fault in sdk["faults"] if fault["seen_in"] == name]
    expected = {
        check
        for fault in faults
        if transport in fault.get("transports", ["stdio", "http"])
        for check in fault["checks"]
    }
    assert expected & applicable <= {result.id for result in results if result.sdk}
