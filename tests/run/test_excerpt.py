"""An exchange keeps the evidence of its finding, and nothing else that may be private."""

import pytest

from mcp_conformance.run.excerpt import Disclosure, excerpt
from mcp_conformance.servers.driver.requests import default_meta
from mcp_conformance.wire.conversation import Http
from tests.run.recordings import REVISION, Conversation, text

CALL = {"name": "find", "arguments": {"query": "Ann Lee"}}


def shown(call, finding="", disclosure=Disclosure.PRIVATE_RESULTS):
    return "\n".join(line.text for line in excerpt([call], finding, disclosure))


def test_a_result_shows_only_what_the_finding_names():
    result = text("salary of Ann", structuredContent={"ann@example.org": 91234, "total": "seven", "count": 4321})
    call = Conversation().call("tools/call", CALL, result=result)
    said = shown(call, 'structuredContent.total: expected 7, found "seven"; count is odd')
    assert '"total": "seven", "count": "<integer>"' in said
    assert [word for word in ("salary", "example.org", "91234", "4321") if word in said] == []
    assert all(word in shown(call, disclosure=Disclosure.ALL) for word in ("salary of Ann", "91234", "clientInfo"))


def test_an_errors_text_is_evidence():
    conversation = Conversation()
    assert "no such table" in shown(conversation.call("tools/call", CALL, result=text("no such table", isError=True)))
    others = {str(number): 0 for number in range(30)}
    assert "too late" in shown(
        conversation.call("tools/call", CALL, **others, error={"code": 1, "message": "too late"})
    )


def test_a_real_hosts_arguments_are_private():
    call = Conversation().call("tools/call", CALL, result=text("x"))
    assert "Ann Lee" in shown(call)
    assert "Ann Lee" not in shown(call, disclosure=Disclosure.PRIVATE_REQUESTS)


def test_meta_is_shown_only_where_it_is_unusual():
    conversation, usual = Conversation(), default_meta(REVISION)
    assert "_meta" not in shown(conversation.call("tools/list", result={}))
    with_token = conversation.call("tools/list", {"_meta": usual | {"progressToken": 7}}, result={})
    assert '"_meta": {"progressToken": 7}' in shown(with_token)
    for meta in (usual | {"io.modelcontextprotocol/protocolVersion": "2099-01-01"}, dict(list(usual.items())[1:])):
        assert "clientInfo" in shown(conversation.call("tools/list", {"_meta": meta}, result={}))


@pytest.mark.parametrize(("header", "is_shown"), [(REVISION, False), ("2025-11-25", True)])
def test_the_usual_meta_is_shown_where_the_version_header_disagrees(header, is_shown):
    call = Conversation().call("tools/list", result={})
    call.http = Http("POST", "http://localhost/mcp", {"MCP-Protocol-Version": header})
    assert (f'protocolVersion": "{REVISION}"' in shown(call)) is is_shown


def test_the_item_that_a_finding_names_is_shown_however_long_its_list():
    tools = [{"name": f"tool_{number}", "description": "x" * 100} for number in range(100)]
    call = Conversation().call("tools/list", result={"tools": tools})
    assert '"tool_97"' in shown(call, "tool tool_97: it has no inputSchema")


def test_the_last_reply_is_the_decisive_one():
    conversation = Conversation()
    lines = excerpt([conversation.call("tools/list", result={}) for _ in range(2)])
    assert [bool(line.decisive) for line in lines] == [False, False, False, True]
    assert excerpt([conversation.call("tools/list", result={})], judged="client")[0].decisive
