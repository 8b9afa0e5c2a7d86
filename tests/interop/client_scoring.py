"""Scores clients with the official suite and with ours. test_official_clients.py runs it inside a network namespace.

python -m tests.interop.client_scoring OFFICIAL OUTPUT COMMAND ...

OUTPUT gets a line of JSON for each command, with the scenarios that it missed in each suite.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.reports.verdict import CLIENT_SCENARIOS

RESULT_FOLDER = re.compile(r"(.+)-\d{4}-\d\d-\d\dT.*")


def required(official, revision):
    package = Path(official).resolve().parents[1]
    return yamlfile.load(package / "requirements" / f"{revision}.yaml")["client"]


def official_commands(official, client):
    """By revision. It starts every client at once, so a slow one needs more than its 30 s."""
    common = [official, "client", "--command", client, "--timeout", "120000"]
    return {revision: [*common, "--requirements", revision] for revision in CLIENT_SCENARIOS}


def our_command(client):
    return [sys.executable, "-m", "pytest", f"--mcp-client={client}", "--mcp-tier=1", "-q", "-p", "no:cacheprovider"]


def _run(command):
    subprocess.run(command, capture_output=True, check=False)


def missed_by_official(official, client, run=_run):
    """As its tier-check decides: a scenario passes with a success and no failure."""
    missed = []
    for revision, command in official_commands(official, client).items():
        passed = set()
        with tempfile.TemporaryDirectory() as folder:
            run([*command, "-o", folder])
            for file in Path(folder).rglob("checks.json"):
                statuses = {check["status"] for check in json.loads(file.read_bytes())}
                if "SUCCESS" in statuses and "FAILURE" not in statuses:
                    passed.add(RESULT_FOLDER.fullmatch(file.parent.relative_to(folder).as_posix())[1])
        missed += [f"{name}[{revision}]" for name in required(official, revision) if name not in passed]
    return sorted(missed)


def missed_by_ours(client, run=_run):
    with tempfile.TemporaryDirectory() as folder:
        run([*our_command(client), f"--mcp-report={folder}"])
        scores = json.loads(Path(folder, "report.json").read_bytes())["servers"][0]["official"]
    return sorted(f"{name}[{revision}]" for revision in CLIENT_SCENARIOS for name in scores[revision]["missed"])


if __name__ == "__main__":
    official, output, *commands = sys.argv[1:]
    with Path(output).open("w", encoding="utf-8") as file:
        for command in commands:
            row = {
                "client": command,
                "official": missed_by_official(official, command),
                "ours": missed_by_ours(command),
            }
            print(json.dumps(row), file=file, flush=True)
