"""Results in a host's recording are judged by the outputSchema that the host had last been given."""

import json

import pytest

from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.servers import catalog
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Received, Sent

REVISION = "2025-11-25"
INFO = {"name": "any", "version": "1"}
OPENING = {"protocolVersion": REVISION, "capabilities": {"tools": {}}, "serverInfo": INFO, "clientInfo": INFO}
CHANGED = "notifications/tools/list_changed", None, None


def listing(kind):
    output = {"type": "object", "properties": {"total": {"type": kind}}}
    return "tools/list", {}, {"tools": [{"name": "tally", "inputSchema": {"type": "object"}, "outputSchema": output}]}


def call(total):
    return "tools/call", {"name": "tally"}, {"content": [], "structuredContent": {"total": total}}


def outcome(*exchanges):
    recording = Recording()
    connection = recording.open("stdio", REVISION).number
    for number, (method, params, result) in enumerate([("initialize", OPENING, OPENING), *exchanges], 10):
        answer = {"jsonrpc": "2.0"} | ({"method": method} if params is None else {"id": number, "result": result})
        if params is not None:
            request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
            recording.add(Sent(connection=connection, call=number, body=json.dumps(request).encode()))
        recording.add(Received(connection=connection, parts=(json.dumps(answer).encode() + b"\n",)))
    [rule] = [each for each in catalog.rules() if each.id == "tools/results-fit-schema"]
    return rule.evaluate(Traffic(recording, REVISION)).outcome


@pytest.mark.parametrize(
    ("exchanges", "expected"),
    [
        ([listing("integer"), call("1")], Outcome.FAILED),
        ([call("1"), listing("integer")], Outcome.FAILED),
        ([listing("integer"), call(1), listing("string"), call("1")], Outcome.PASSED),
        ([listing("integer"), call(1), listing("string"), call(1)], Outcome.FAILED),
        ([listing("integer"), call(1), CHANGED, call("1")], Outcome.PASSED),
    ],
    ids=["misfit", "called before it was listed", "relisted", "misfit after relisting", "changed and not relisted"],
)
def test_a_result_is_held_to_the_schema_of_its_time(exchanges, expected):
    assert outcome(*exchanges) is expected
