"""Our client score predicts the official suite's, and the SDKs' own conformance clients get full marks."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from mcp_conformance.clients import catalog
from mcp_conformance.reports.verdict import CLIENT_SCENARIOS
from mcp_conformance.servers import official
from tests.interop import client_scoring, sdk_clients
from tests.interop.catalog import SetupError
from tests.oauth import plants

pytestmark = pytest.mark.slow
plants.load()
SAMPLE = ["HasNoPkce", "SendsNoAccept", "HasOneRegistration", "ReconnectsAtOnce"]


@pytest.fixture(autouse=True)
def _skip_without_the_packages():
    try:
        sdk_clients.official_suite(), sdk_clients.command_of("go"), sdk_clients.command_of("python")
    except SetupError as error:
        pytest.skip(str(error))


def scores(commands, folder):
    scoring = [sys.executable, "-m", "tests.interop.client_scoring", sdk_clients.official_suite(), "scores.jsonl"]
    assert sdk_clients.run_isolated([*scoring, *commands], folder) == 0
    return [json.loads(line) for line in (folder / "scores.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("revision", CLIENT_SCENARIOS)
def test_we_score_the_scenarios_that_it_requires(revision):
    ours = {check.official_name for check in catalog.official() if revision in check.revisions}
    assert ours == set(client_scoring.required(sdk_clients.official_suite(), revision))


def test_we_have_every_scenario_that_it_lists():
    listed = subprocess.run([sdk_clients.official_suite(), "list"], capture_output=True, text=True, check=True).stdout
    servers, clients = (set(re.findall(r"- (\S+) \[", part)) for part in listed.split("\n\n")[:2])
    assert servers == {check.official_name for check in [*official.checks(), *official.unscored()]}
    assert clients == {check.official_name for check in [*catalog.official(), *catalog.unscored()]}


def test_both_give_the_reference_client_and_gos_full_marks(tmp_path):
    commands = [shlex.join([sys.executable, "-m", "mcp_conformance.reference.client"]), sdk_clients.command_of("go")]
    assert [(row["official"], row["ours"]) for row in scores(commands, tmp_path)] == [([], [])] * 2


def test_both_miss_the_same_scenarios_on_planted_faults(tmp_path):
    everything = os.environ.get("MCP_OFFICIAL_FAULTS") == "all"
    names = dict.fromkeys(plant.name for plant in plants.OFFICIAL_FAULTS) if everything else SAMPLE
    rows = scores([shlex.join([sys.executable, "-m", "tests.oauth.plants", name]) for name in names], tmp_path)
    assert any(row["official"] for row in rows)
    assert [row for row in rows if row["official"] != row["ours"]] == []


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("python", {"pkce-support": "failed"}),
        ("go", {"resource-parameter": "failed", "code": "warned", "refresh-grant-registered": "warned"}),
    ],
)
def test_an_sdks_client_gets_full_marks_and_has_the_known_oauth_findings(name, found, tmp_path):
    options = [f"--mcp-client={sdk_clients.command_of(name)}", "-k", "authorization", "--mcp-report=out", "-q"]
    assert sdk_clients.run_isolated([sys.executable, "-m", "pytest", *options], tmp_path) == 1
    report = json.loads((tmp_path / "out" / "report.json").read_bytes())
    assert {name: score["passed"] for name, score in report["servers"][0]["official"].items()} == CLIENT_SCENARIOS
    problems = [each for each in report["results"] if each["outcome"] in ("failed", "warned", "error")]
    assert {each["id"].rpartition("/")[2]: each["outcome"] for each in problems} == found
