"""Scores servers with the official suite and with ours. test_official_suite.py runs it inside a network namespace.

python -m tests.interop.scoring OFFICIAL OUTPUT SERVER ...

A SERVER is a URL, `reference`, or the id of a planted fault. OUTPUT gets a line of JSON for each server and revision.
"""

import json
import re
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from mcp_conformance.reports.model import Outcome
from mcp_conformance.reports.verdict import TIER_SCENARIOS
from mcp_conformance.servers import official
from tests.judging import findings, judge, judge_plant, target_for
from tests.planted.harness import FAULTS, serve

REPLY_TIMEOUT = 3
SCENARIO_TIMEOUT = 10
RESULT_FOLDER = re.compile(r"server-(.+)-\d{4}-\d\d-\d\dT.*")


def scored_in(revision):
    return [check for check in official.checks() if revision in check.revisions]


def missed_by_official(command, url, revision):
    """As its tier-check decides: a scenario passes with a success and no failure."""
    passed = set()
    with tempfile.TemporaryDirectory() as folder:
        options = ["--url", url, "--requirements", revision, "--timeout", str(SCENARIO_TIMEOUT * 1000), "-o", folder]
        subprocess.run([command, "server", *options], capture_output=True, check=False)
        for file in Path(folder).glob("*/checks.json"):
            statuses = {check["status"] for check in json.loads(file.read_bytes())}
            if "SUCCESS" in statuses and "FAILURE" not in statuses:
                passed.add(RESULT_FOLDER.fullmatch(file.parent.name)[1])
    return sorted({check.id.removeprefix("official/") for check in scored_in(revision)} - passed)


def missed_by_ours(url, revision):
    checks = scored_in(revision)
    results = judge(
        target_for(url), checks, traffic_sources=[], tier=1, revisions=(revision,), reply_timeout=REPLY_TIMEOUT
    )
    passed = {each.id for each in results if each.outcome in (Outcome.PASSED, Outcome.WARNED)}
    return sorted(check.id.removeprefix("official/") for check in checks if check.id not in passed)


def compare(command, name):
    fault = next((fault for fault in FAULTS if fault.id == name), None)

    def instance():
        return nullcontext(name) if "://" in name else serve(fault)

    for revision in [fault.revision] if fault else TIER_SCENARIOS:
        row = {"server": name, "revision": revision}
        with instance() as url:
            row["official"] = missed_by_official(command, url, revision)
        with instance() as url:
            row["ours"] = missed_by_ours(url, revision)
        if fault:
            row["whole_run_finds_it"] = bool(findings(judge_plant(fault, reply_timeout=REPLY_TIMEOUT)))
        yield row


if __name__ == "__main__":
    command, output, *names = sys.argv[1:]
    with Path(output).open("w", encoding="utf-8") as file:
        for name in names:
            for row in compare(command, name):
                print(json.dumps(row), file=file, flush=True)
