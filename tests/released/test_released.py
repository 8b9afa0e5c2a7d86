"""What users stored with a release still opens, whole. Each folder here holds what one release read and wrote."""

import json
from pathlib import Path

import pytest

from mcp_conformance import yamlfile
from mcp_conformance.reports import storage
from mcp_conformance.servers import catalog, official
from mcp_conformance.servers.context import FACTS
from mcp_conformance.servers.finders import subjects
from mcp_conformance.spec.requirements import ledger

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/report.json"))
for_each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def without_additions(new, old):
    """Later releases may add members."""
    if isinstance(new, dict):
        return {key: without_additions(value, old[key]) for key, value in new.items() if key in old}
    return [without_additions(*pair) for pair in zip(new, old, strict=True)] if isinstance(new, list) else new


def outcomes(report):
    return {(each["id"], each["revision"]): (each["outcome"], each.get("known")) for each in report["results"]}


@for_each_release
def test_its_names_are_still_known(release):
    checks = [check.id for check in [*catalog.bundled(), *official.checks()]]
    known = {"checks": checks, "requirements": ledger(), "subjects": subjects(), "facts": FACTS}
    for kind, names in yamlfile.load(release / "names.yaml").items():
        assert set(names.split()) - set(known[kind]) == set()


@for_each_release
def test_its_report_opens_whole(release):
    saved = json.loads((release / "report.json").read_bytes())
    assert without_additions(json.loads(storage.dumps(storage.load(release))), saved) == saved


@for_each_release
def test_its_scenarios_and_baseline_give_the_same_outcomes(release, suite):
    files = f"--mcp-scenarios={release / 'scenarios.yaml'}", f"--mcp-baseline={release / 'baseline.yaml'}"
    run = suite("--mcp-server=reference", *files, "-k", "user/ or tools/list[")
    assert run.status == 0, run.output
    assert outcomes(run.report) == outcomes(json.loads((release / "report.json").read_bytes()))
