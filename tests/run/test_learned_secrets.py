from mcp_conformance.run.learned_secrets import also_hiding_learned
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Received, Responded, Sent


def test_what_a_server_hands_out_is_hidden_from_then_on():
    recording = Recording()
    where = {"connection": recording.open("sse").number, "call": recording.next_number()}
    clean = also_hiding_learned(str, recording)
    said = "session-of-ann route-7f3a9 second-cookie 0c9d2e41b7 at /messages, Path=/api/mcp/v1"
    assert clean(said) == said

    cookies = 'lb=route-7f3a9; Path=/api/mcp/v1; Expires=Wed, 21 Oct 2037 07:28:00 GMT, b="second-cookie"'
    headers = {"mcp-session-id": "session-of-ann", "set-cookie": cookies, "content-type": "text/event-stream"}
    recording.add(Sent(body=b"", verb="GET", url="http://127.0.0.1/sse", **where))
    recording.add(Responded(status=200, headers=headers, **where))
    recording.add(Received(parts=(b"event: endpoint\r\ndata: /messages?session_id=0c9d2e41b7\r\n\r\n",), **where))
    assert clean(said) == "*** *** *** *** at /messages, Path=/api/mcp/v1"


def test_a_quoted_log_loses_its_credentials_and_keeps_its_explanation():
    lines = ["pg://app:thistledown@db/x", "{'Authorization': 'Bearer sk-9f8e7d6c'}", "api_key='lark2222'"]
    harmless = ["KeyError: 'S3_BUCKET'", "token = load_token(path)", "Unexpected token: undefined"]
    message = "It exited\nThe end of its stderr:" + "".join(f"\n  {line}" for line in lines + harmless)
    shown = also_hiding_learned(str, Recording())(message).splitlines()[2:]
    assert [line.strip() for line in shown] == [
        "pg://app:***@db/x",
        "{'Authorization': 'Bearer ***'}",
        "api_key='***'",
        *harmless,
    ]
