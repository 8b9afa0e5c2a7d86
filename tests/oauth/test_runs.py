"""The official client scenarios as a user runs them."""

import json
import re
from pathlib import Path

import pytest

from tests.oauth.plants import NEW, OLD

ROOT = Path(__file__).parents[2]


@pytest.fixture
def planted(python, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    return lambda name: f"--mcp-client={python} -m tests.oauth.plants {name}"


@pytest.mark.slow
def test_a_server_and_a_client_get_one_verdict_and_one_badge(suite, folder):
    run = suite("--mcp-server=reference", "--mcp-client=reference", "--mcp-tier=1")
    assert run.status == 0
    assert re.search(r"tier 1: 117 of 117 .* repository health, which is judged elsewhere", run.output)
    client = next(entry for entry in run.report["servers"] if entry.get("role") == "client")
    assert {name: score["passed"] for name, score in client["official"].items()} == {NEW: 32, OLD: 18}
    [badge] = folder.glob("out/badge-tier*.json")
    assert json.loads(badge.read_bytes())["message"] == "tier 1, 117/117 (100%)"
    assert not any("dpop" in result["id"] for result in run.report["results"])


def test_a_tier_refuses_a_plain_client(suite):
    run = suite("--mcp-client=curl {url}", "--mcp-tier=1", report=False)
    assert (run.status, "official contract" in run.output) == (4, True)


@pytest.mark.parametrize(
    ("entries", "status", "says"),
    [
        ("[auth/wif-jwt-bearer]", 0, "1 xfailed"),
        ("['auth/wif-jwt-bearer:wif-grant-type']", 0, "1 xfailed"),
        ("['auth/wif-jwt-bearer:wif-assertion-expired']", 1, "wif-grant-type"),
        ("[auth/wif-jwt-bearer, json-schema-2020-12-preservation]", 1, "preservation no longer fails"),
    ],
)
def test_an_expected_failures_file_runs_and_excuses_what_it_lists(suite, folder, entries, status, says):
    (folder / "expected.yml").write_text(f"server: [ping]\nclient: {entries}\n")
    options = ["--mcp-client=reference", "--mcp-tier=1", f"--mcp-revision={NEW}", "--mcp-baseline=expected.yml"]
    run = suite(*options, "-k", "wif or preserv")
    assert (run.status, says in run.output) == (status, True), run.output


@pytest.mark.parametrize(
    ("keywords", "added"),
    [
        ("auth/dpop-nonce", {"auth/dpop-nonce"}),
        ("official/auth/basic-cimd", {"auth/basic-cimd"}),
        ("sep-2640-client-no", {"sep-2640-client-no-prefetch"}),
        ("cimd or initialize-first", set()),
    ],
)
def test_k_adds_the_official_scenarios_that_it_names(suite, keywords, added):
    output = suite("--mcp-client=reference", f"--mcp-revision={NEW}", "--co", "-q", "-k", keywords, report=False).output
    assert set(re.findall(r"client/official/(\S+)\[", output)) == added


def test_a_report_shows_no_code_verifier_token_or_secret(suite, planted):
    keywords = "auth/token-endpoint-auth-basic or auth/metadata-var1"
    run = suite(
        planted("AlwaysPostsItsSecret"), f"--mcp-revision={NEW}", "--mcp-tier=1", "-k", keywords, "--junitxml=j.xml"
    )
    assert (run.status, "Bearer ***" in run.output) == (1, True)
    assert re.findall(r"test-(?:code|token|secret)-\w+", run.everything_written) == []
