"""Real hosts, recorded with real servers, give only findings that were confirmed from the wire and the clause."""

import os
import shlex
from contextlib import suppress
from pathlib import Path

import pytest

from mcp_conformance import yamlfile
from tests.interop import catalog, isolated
from tests.judging import FINDINGS
from tests.recorder.relaying import judge_recording

CONFIRMED = yamlfile.load(Path(__file__).with_name("hosts") / "confirmed.yaml")
STATELESS, HANDSHAKE = "2026-07-28", "2025-11-25"
CASES = [
    (host, server, transport, era)
    for host in ("inspector", "python")
    for server, eras in {
        "python-fixture": ("handshake", "probing", "stateless"),
        "go-fixture": ("handshake", "probing"),
        "everything": ("probing",),  # where hosts must fall back
    }.items()
    for transport in catalog.SERVERS[server]["commands"]
    for era in eras
]


def record(host, server, transport, era, file, *faults):
    words = ["env", f"PYTHONPATH={catalog.PROJECT}", "{python}", "-m", "tests.interop.hosts.recording"]
    line = shlex.join([*words, str(isolated.installed_folder(host)), era, str(file), "{target}", *faults])
    assert isolated.run(server, transport, command=line) == 0


@pytest.mark.slow
@pytest.mark.parametrize(("host", "server", "transport", "era"), CASES)
def test_its_findings_are_the_confirmed_ones(host, server, transport, era, tmp_path):
    """MCP_INTEROP_RECORDINGS names a folder in which recordings are kept, and from which they are used again."""
    file = Path(os.environ.get("MCP_INTEROP_RECORDINGS", tmp_path)) / f"{host}-{server}-{transport}-{era}.jsonl"
    if not file.exists():
        record(host, server, transport, era, file)
    results, entries = judge_recording(file)

    spoken = HANDSHAKE if era == "handshake" or server == "everything" else STATELESS
    assert [(entry.transport, entry.revisions) for entry in entries if entry.role == "server"] == [
        (transport, [spoken])
    ]
    for party in ("server", "client"):
        names = [entry.name for entry in entries if entry.role == party]
        own = [result for result in results if result.server in names]
        known = CONFIRMED[party].get(server if party == "server" else host, {})
        found = {result.id: result.message for result in own if result.outcome in FINDINGS}
        assert {check: message for check, message in found.items() if check not in known} == {}
        assert sum(result.outcome == "passed" for result in own) >= 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("era", "server_fault", "client_fault", "check"),
    [
        ("handshake", "1i Listening", "", "stdio/only-messages"),
        ("probing", 's/"ttlMs":[0-9]*,//', "", "caching/hints"),
        ("handshake", "", "2p;3p", "client/messages/request-ids"),
        ("probing", "", 's|"io.modelcontextprotocol/clientInfo"|"bad key"|', "client/messages/meta-keys"),
    ],
)
def test_a_planted_fault_is_put_on_its_party(era, server_fault, client_fault, check, tmp_path):
    file = tmp_path / "planted.jsonl"
    with suppress(AssertionError):  # the host may well give up
        record("inspector", "go-fixture", "stdio", era, file, server_fault, client_fault)
    found = {result.id for result in judge_recording(file)[0] if result.outcome in FINDINGS}
    assert check in found
    assert {name.startswith("client/") for name in found} == {check.startswith("client/")}
