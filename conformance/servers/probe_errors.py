"""Says why the probe could not open a conversation with a server, and what the user can do about it."""

from mcp_conformance.jsondata import brief
from mcp_conformance.spec.revisions import REVISIONS
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.decoding import Defect
from mcp_conformance.wire.logs import end_of_log
from mcp_conformance.wire.oauth import challenges
from mcp_conformance.wire.records import End

_TOKEN_OPTION = "--mcp-header='Authorization: Bearer ${env:TOKEN}'"


def why_not_opened(opening: Call, offered: set[str], wanted: tuple[str, ...]) -> str:
    if offered:
        offers, asked = brief(sorted(offered, reverse=True)), ", ".join(wanted or reversed(REVISIONS))
        return f"no revision in common: the server offers {offers}, and the suite asked for {asked}"
    if opening.error is not None:
        said = brief(opening.error.get("message"), 200)
        return f"no revision in common: initialize got {opening.outcome} {said}, and server/discover was not served"
    if opening.status and opening.end is End.COMPLETE:
        return _not_an_endpoint(opening)
    if opening.end is End.TIMEOUT:
        return f"the server did not answer initialize: {opening.end_detail}{_output(opening)}"
    cause = opening.end_detail or opening.outcome
    return cause if opening.http else f"{cause} before it answered{_output(opening)}"


def credentials_problem(refusal: Call, given: dict[str, str]) -> str:
    """Whether a token is missing, malformed, rejected or short of a scope."""
    assert refusal.http
    bearer = challenges(refusal.http.headers.get("www-authenticate", "")).get("bearer")
    sent, got = refusal.http.sent_header("authorization"), f"HTTP {refusal.status}"
    if sent is None and (bearer is not None or not given):
        return f"the server wants authorization ({got}); pass a token with {_TOKEN_OPTION}"
    if sent is None:
        return (
            f"the server rejected the headers that you gave ({got}): {', '.join(given)}; check their names and values"
        )
    if bearer is not None and not sent.lower().startswith("bearer "):
        return f"the server wants a Bearer token ({got}), but your header holds none; write {_TOKEN_OPTION}"
    said = {name: text for name, text in (bearer or {}).items() if name in ("error", "error_description")}
    got = ", ".join([got, *(brief(text, 200) for text in said.values())])
    if bearer and said.get("error") == "insufficient_scope":
        return f"your token lacks a scope ({got}); get one with the scope {brief(bearer.get('scope', 'that it needs'))}"
    return f"the server rejected your token ({got}); it may have expired, or be meant for another server"


def _not_an_endpoint(opening: Call) -> str:
    assert opening.http
    http = opening.http
    if location := http.headers.get("location"):
        return f"the URL redirects (HTTP {http.status}) to {brief(location.partition('?')[0], 200)}; give that URL"
    got = f"HTTP {http.status}" + (f" ({brief(http.media_type)})" if http.media_type else "")
    advice = "the server failed" if http.status >= 500 else "check the path, which is often /mcp"
    return f"not an MCP endpoint: a POST of initialize got {got} with no JSON-RPC response; {advice}"


def _output(opening: Call) -> str:
    junk = [message.raw for message in opening.connection.from_server if Defect.JUNK in message.defects]
    shown = f"\nIts stdout holds no message, but: {brief(junk[0].decode(errors='replace'), 200)}" if junk else ""
    return shown + end_of_log(opening.connection)
