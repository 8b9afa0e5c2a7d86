"""All of the scenario language is documented, and the search for subjects changes nothing."""

import re
from pathlib import Path

import pytest

from mcp_conformance.checks import mistakes
from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.matcher import OPERATORS
from mcp_conformance.checks.values import BUILDERS, LITERAL
from mcp_conformance.clients import mock
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import FACTS
from mcp_conformance.servers.finders import subjects
from mcp_conformance.servers.finders.selection import if_any
from mcp_conformance.spec.revisions import REVISIONS
from tests.judging import judge, target_for
from tests.planted.harness import serve

DOCS = Path(__file__).parents[2] / "docs"
DEFINITIONS = mistakes.schema()["$defs"]


def words_in_code(*pages):
    text = "".join((DOCS / page).read_text(encoding="utf-8") for page in pages)
    spans = re.findall("`([^`]+)`", re.sub("(?s)```.*?```", "", text))
    return {word for span in spans for word in re.findall(r"[$\w-]+", span)}


def keys_of(schema):
    """At every depth, with the words that a key may have as its value."""
    yield from (word for word in schema.get("enum", []) if isinstance(word, str) and word not in REVISIONS)
    for key, inner in schema.get("properties", {}).items():
        yield key
        yield from keys_of(inner)


def test_the_language_for_servers_is_documented():
    keys = {key for name in ("scenario", "needs", "step", "answers", "reply") for key in keys_of(DEFINITIONS[name])}
    connections = re.findall("[a-z-]{2,}", DEFINITIONS["step"]["properties"]["via"]["pattern"])
    words = {*keys, *connections, *OPERATORS, *BUILDERS, LITERAL, *FACTS, *subjects()}
    assert words - words_in_code("scenarios.md") == set()


def test_the_language_for_clients_is_documented():
    keys = {key for name in ("client-scenario", "rule", "launch") for key in keys_of(DEFINITIONS[name])}
    assert {*keys, *mock.FACTS, *mock.REQUEST_MEMBERS} - words_in_code("clients.md", "scenarios.md") == set()


@pytest.fixture(scope="module")
def search():
    """Each subject's items in either era, and the calls that found them."""
    found, calls = {}, []

    class Search(ActiveCheck):
        async def run(self, context):
            for name, find in subjects().items():
                found.setdefault(name, []).extend(await if_any(find(context)))
            return CheckResult(Outcome.PASSED)

    def keep(run):
        calls.extend(call for connection in run.endpoint.recording.connections for call in connection.calls)

    with serve(lambda server: server.add_tool("save", annotations=None), "http", speaks=REVISIONS) as url:
        judge(target_for(url), [Search(id="search", title="")], traffic_sources=[], inspect=keep)
    return found, calls


def test_the_members_of_each_subject_are_documented(search):
    found, _ = search
    assert [name for name, items in found.items() if not items] == []
    members = {key for items in found.values() for item in items if isinstance(item, dict) for key in item}
    assert members - words_in_code("scenarios.md") == set()


def test_the_search_for_subjects_only_reads(search):
    _, calls = search
    reading = re.compile("initialize|server/discover|ping|completion/complete|tasks/cancel|.*/(list|get|read|call)")
    requests = [call for call in calls if call.is_request]
    assert {call.method for call in requests if not reading.fullmatch(call.method)} == set()
    assert "save" not in [call.params.get("name") for call in requests]
