"""Whether the server's error code fits what was wrong with the request."""

from collections.abc import Callable

from mcp_conformance.jsondata import Json, as_object, brief, dig, type_of
from mcp_conformance.rules.common.codes import coded_errors
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.server.availability import quoted_input
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.codes import HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.spec.shapes import methods
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.validity import envelope_flaw

NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri", "resources/subscribe": "uri"}
_META_TYPES = {META_PREFIX + "protocolVersion": str, META_PREFIX + "clientCapabilities": dict}
_REFUSED_UNREAD = (401, 403, 406, 413, 415, 429)


def _refused(has_flaw: Callable[[Call], object]) -> Callable[[Traffic], list[Call]]:
    """Selects the messages with a flaw, and no flaw in their headers, that got a JSON-RPC error."""

    def got_error(call: Call) -> bool:
        reply = call.reply.data if call.reply else {}
        is_error = type_of(dig(reply, "error", "code")) == "integer" or ("jsonrpc" in reply and reply.get("error"))
        return bool(is_error) and not call.note.headers_altered and call.status not in _REFUSED_UNREAD

    return lambda traffic: [call for call in traffic.calls if not call.valid and got_error(call) and has_flaw(call)]


def _is_not_json(call: Call) -> bool:
    """No clause gives a code to a blank line, or to bytes that are not even text."""
    return call.data is None and call.sent.strip() not in (b"", b"null") and call.sent.isascii()


def _is_not_request(call: Call) -> bool:
    """A null id is valid in JSON-RPC, and so is an array of requests."""
    parts = call.data if isinstance(call.data, list) and call.data else [call.data]
    has_null_id = as_object(call.data).get("id", 0) is None
    return (call.data is not None or call.sent == b"null") and all(map(envelope_flaw, parts)) and not has_null_id


def _has_mistyped_params(call: Call) -> bool:
    """Of the members that say what a request is about. Other members have checks of their own."""
    meta = as_object(call.params.get("_meta"))
    lacks_name = call.method in NAMED_BY and not isinstance(call.params.get(NAMED_BY[call.method]), str)
    mistyped = any(key in meta and not isinstance(meta[key], kind) for key, kind in _META_TYPES.items())
    return call.is_request and not envelope_flaw(call.data) and (lacks_name or mistyped)


def _wrong_code(call: Call, expected: int, *also: int) -> Findings:
    # What is wrong in the body also fails to match the headers, and nothing says which is checked first.
    if call.error_code == HEADER_MISMATCH and call.http and call.http.sent_header("mcp-method") is not None:
        return
    if call.error_code not in (expected, *also):
        got = call.outcome if call.error else "an error with no code"
        yield f"expected error {expected}, got {got}, for {quoted_input(call)}"


@rule(
    "errors/parse-error-code",
    checks="jsonrpc.parse-error-code",
    over=_refused(_is_not_json),
    absent="the server sent no JSON-RPC error for such text",
    implied_by="errors/error-object",
)
def parse_error_code(call: Call, traffic: Traffic) -> Findings:
    """An error for text that is not JSON has code -32700."""
    return _wrong_code(call, -32700)


@rule(
    "errors/invalid-request-code",
    checks="jsonrpc.invalid-request-code",
    over=_refused(_is_not_request),
    absent="the server sent no JSON-RPC error for such JSON",
    implied_by="errors/error-object",
)
def invalid_request_code(call: Call, traffic: Traffic) -> Findings:
    """An error for JSON that is not a request has code -32600."""
    # Params that are no object are also invalid params, and a method that is no string is also not found.
    message = as_object(call.data)
    also = []
    if not isinstance(message.get("params", {}), dict):
        also.append(-32602)
    if not isinstance(message.get("method", ""), str):
        also.append(-32601)
    return _wrong_code(call, -32600, *also)


@rule(
    "errors/invalid-params-code",
    checks="jsonrpc.invalid-params-code",
    over=_refused(_has_mistyped_params),
    absent="the server sent no JSON-RPC error for such params",
    implied_by=("errors/error-object", "resources/read", "prompts/get"),
)
def invalid_params_code(call: Call, traffic: Traffic) -> Findings:
    """An error for params that do not fit the method has code -32602."""
    # A server may hold a request to its method's schema as a whole, or look for a resource of no name.
    also = [-32002] if call.method == "resources/read" else []
    # A version that is no string is also unsupported, or else makes it a request of the handshake era.
    if not isinstance(call.meta("protocolVersion"), str | None):
        also += [UNSUPPORTED_VERSION, -32601]
    return _wrong_code(call, -32602, -32600, *also)


@rule("errors/defined-meaning", over=coded_errors)
def defined_meaning(error: Message, traffic: Traffic) -> Findings:
    """MCP's own codes are sent only for what they stand for."""
    request, code = error.answers, error.data["error"]["code"]
    if not request or not request.valid:
        return
    if code == UNSUPPORTED_VERSION:
        yield f"error {code}, although the request is in a version that the server serves"
    if code == HEADER_MISMATCH and not _headers_may_mismatch(request, traffic):
        yield f"error {code}, although " + ("the headers match the body" if request.http else "stdio has no headers")
    required = as_object(dig(request.error, "data", "requiredCapabilities"))
    if code == MISSING_CAPABILITY and required and _includes(request.meta("clientCapabilities"), required):
        yield f"error {code}, although the request declares {brief(required)}"


def _headers_may_mismatch(request: Call, traffic: Traffic) -> bool:
    """Whether they need more than a comparison of the method and the name. The checks of headers judge those."""
    if not request.http:
        return False
    name = request.params.get("name", request.params.get("uri"))
    if name is not None and request.method not in methods(traffic.revision, "client"):
        return True  # nothing says whether another method mirrors its name
    sent = request.http.sent_header
    differs = sent("mcp-method") != request.method or (request.method in NAMED_BY and sent("mcp-name") != name)
    versions = (tool.item for tool in traffic.listed("tools/list") if tool.item.get("name") == name)
    return differs or any("x-mcp-header" in str(tool) for tool in versions)


def _includes(declared: Json, required: Json) -> bool:
    inner = as_object(required).items()
    return declared is not None and all(_includes(as_object(declared).get(name), value) for name, value in inner)
