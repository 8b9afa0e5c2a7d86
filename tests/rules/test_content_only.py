"""Rules go by what was sent: not by the check that sent it, nor by the wording of an error."""

import re
from dataclasses import replace
from zlib import crc32

import pytest

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.rules.rule import Rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.servers import catalog
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Note, Received
from tests.judging import judge, target_for
from tests.planted.harness import serve

ERROR_MESSAGE = re.compile(rb'("code": ?-?\d+, ?"message": ?)("(?:[^"\\]|\\.)*")')


def without_origin(record):
    return replace(record, origin="") if isinstance(record, Note) else record


def reworded(record):
    if not isinstance(record, Received):
        return record
    body = ERROR_MESSAGE.sub(lambda found: b'%s"Nein %d"' % (found[1], crc32(found[2])), b"".join(record.parts))
    return replace(record, parts=(body,))


def results(records, transport):
    """The message of a pass counts what the rule selected."""
    recording, found = Recording(records), {}
    for revision in recording.revisions:
        traffic = Traffic(recording, revision)
        for rule in catalog.rules():
            if isinstance(rule, Rule) and not rule.inapplicable(revision, transport):
                try:
                    found[rule.id, revision] = rule.evaluate(traffic).message
                except (NotApplicableError, NotTestableError) as reason:
                    found[rule.id, revision] = str(reason)
    return found


@pytest.mark.parametrize("transport", ["stdio", pytest.param("http", marks=pytest.mark.slow)])
def test_origins_and_wording_change_no_result(transport):
    records = []
    with serve(transport=transport) as address:
        judge(target_for(address), inspect=lambda run: records.extend(run.recording.records))
    changed = [reworded(without_origin(record)) for record in records]
    assert sum(isinstance(record, Received) and b"Nein" in record.parts[0] for record in changed) > 50
    assert results(changed, transport) == results(records, transport)
