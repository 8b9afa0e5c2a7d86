"""The unscored scenarios of the skills extension, which the reference client does not implement."""

import hashlib
from dataclasses import dataclass

import pytest
import yaml

from mcp_conformance.reference.client.client import Client
from mcp_conformance.reference.client.web import Http
from tests.oauth.harness import CHECKS, judge
from tests.oauth.plants import NEW, OLD, REFERENCE

SCENARIOS = {name.rpartition("-")[2]: check for name, check in CHECKS.items() if "sep-2640" in name}
VERIFIED = ("digest", "size", "frontmatter")


@dataclass
class Host:
    verifies: tuple = VERIFIED
    prefetches: bool = False
    loads: bool = True
    revision: str = NEW

    def run(self, url, environment, show=print):
        client = Client(Http(url, 30))
        client.connect(environment["MCP_CONFORMANCE_PROTOCOL_VERSION"])
        [skill] = client.list_all("skills/list", "skills")
        is_needed = self.loads and "verify" in environment["MCP_CONFORMANCE_SCENARIO"]
        for file in skill["resources"] if is_needed or self.prefetches else ():
            text = client.complete("resources/read", {"uri": file["uri"]})["contents"][0]["text"]
            holds = {
                "digest": file["digest"] == f"sha256:{hashlib.sha256(text.encode()).hexdigest()}",
                "size": file["size"] == len(text.encode()),
                "frontmatter": file["uri"] != skill["uri"]
                or yaml.safe_load(text.split("---")[1]) == skill["frontmatter"],
            }
            if not all(holds[name] for name in self.verifies):
                return 1
        return 0


def outcomes(host):
    results = judge(host, list(SCENARIOS.values()))
    return {name: (results[check.id].outcome, *results[check.id].offenders) for name, check in SCENARIOS.items()}


PASSES = dict.fromkeys(SCENARIOS, ("passed",))
MISSES = {
    "prefetch": ("failed", "sep-2640-host-no-prefetch"),
    "digest": ("failed", "sep-2640-host-verify-digest"),
    "size": ("failed", "sep-2640-host-size-mismatch-failure"),
    "frontmatter": ("failed", "sep-2640-host-frontmatter-comparison"),
}


@pytest.mark.parametrize(
    ("host", "missed"),
    [
        (Host(), ()),
        (Host(revision=OLD), ()),
        (Host(prefetches=True), ("prefetch",)),
        (Host(("size", "frontmatter")), ("digest",)),
        (Host(("digest", "size")), ("frontmatter",)),
        (Host(("frontmatter",)), ("digest", "size")),
        (Host(loads=False), VERIFIED),
    ],
)
def test_a_host_misses_the_scenarios_of_its_fault(host, missed):
    assert outcomes(host) == PASSES | {name: MISSES[name] for name in missed}


def test_a_client_without_skills_is_skipped():
    assert outcomes(REFERENCE) == dict.fromkeys(SCENARIOS, ("skipped",))
