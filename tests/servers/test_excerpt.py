from mcp_conformance.run.excerpt import excerpt
from mcp_conformance.wire.conversation import Message


def test_an_error_behind_many_other_members_is_shown():
    message = {str(number): 0 for number in range(30)} | {"error": {"code": 1, "message": "too late"}}
    [line] = excerpt([Message(b"", message)])
    assert "too late" in line.text
