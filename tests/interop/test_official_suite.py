"""Our tier score predicts the official suite's. MCP_OFFICIAL_FAULTS=all goes over every planted HTTP fault."""

import json
import os
import shlex
import sys

import pytest

from mcp_conformance import yamlfile
from mcp_conformance.reports.verdict import TIER_SCENARIOS
from mcp_conformance.servers import official
from tests.interop import catalog, isolated, sdk_clients
from tests.planted.harness import FAULTS

pytestmark = pytest.mark.slow

SCORING = ["env", f"PYTHONPATH={catalog.PROJECT}", sys.executable, "-m", "tests.interop.scoring"]
SCORABLE = [fault.id for fault in FAULTS if fault.transport == "http" and fault.revision in TIER_SCENARIOS]
SAMPLE = [
    "caching.last_page_is_private-http-2026-07-28",
    "completion.not_served_for_templates-http-2025-11-25",
    "errors.unknown_method_gets_invalid_params-http-2026-07-28",
    "prompts.absent_arguments_are_an_internal_error-http-2026-07-28",
    "resources.missing_resource_is_empty-http-2026-07-28",
    "resources.templates_are_not_listed-http-2026-07-28",
]


def installed(package):
    try:
        isolated.unshare_command()
        return isolated.installed_folder(package)
    except catalog.SetupError as error:
        pytest.skip(str(error))


@pytest.fixture
def modules():
    return installed("official") / "node_modules"


def rows_of(output):
    return [json.loads(line) for line in output.read_text(encoding="utf-8").splitlines()]


def score_our_servers(names, modules, folder):
    command = [*SCORING, str(modules / ".bin" / "conformance"), "scores.jsonl", *names]
    assert sdk_clients.run_isolated(command, folder) == 0
    return rows_of(folder / "scores.jsonl")


@pytest.mark.parametrize("revision", TIER_SCENARIOS)
def test_we_score_the_scenarios_that_it_requires(revision, modules):
    required = yamlfile.load(modules / "@modelcontextprotocol" / "conformance" / "requirements" / f"{revision}.yaml")
    ours = {check.id for check in official.checks() if revision in check.revisions}
    assert ours == {f"official/{name}" for name in required["server"]}


def test_both_give_the_python_fixture_full_marks(modules, tmp_path):
    installed("python-fixture")
    output = tmp_path / "scores.jsonl"
    command = shlex.join([*SCORING, "{official}", str(output), "{url}"])
    assert isolated.run("python-fixture", "http", command=command) == 0
    assert [(row["official"], row["ours"]) for row in rows_of(output)] == [([], [])] * 2


def test_both_give_the_reference_server_full_marks(modules, tmp_path):
    rows = score_our_servers(["reference"], modules, tmp_path)
    assert [(row["official"], row["ours"]) for row in rows] == [([], [])] * 2


def test_both_miss_the_same_scenarios_on_planted_faults(modules, tmp_path, capsys):
    assert set(SAMPLE) <= set(SCORABLE)
    everything = os.environ.get("MCP_OFFICIAL_FAULTS") == "all"
    rows = score_our_servers(SCORABLE if everything else SAMPLE, modules, tmp_path)
    differing = [row for row in rows if row["official"] != row["ours"]]
    with capsys.disabled():
        print(f"\nOf {len(rows)} planted faults:")
        print(f"  the official scenarios catch {sum(bool(row['official']) for row in rows)}")
        print(f"  our copies of them catch {sum(bool(row['ours']) for row in rows)}")
        print(f"  our whole suite catches {sum(row['whole_run_finds_it'] for row in rows)}")
        for row in differing:
            theirs, ours = set(row["official"]), set(row["ours"])
            print(f"  {row['server']}: only official {sorted(theirs - ours)}, only ours {sorted(ours - theirs)}")
    assert any(row["official"] for row in rows)
    # docs/tiers.md lists the kinds of fault on which the two differ.
    assert len(differing) <= len(rows) // 10
