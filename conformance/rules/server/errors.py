"""Which error codes the server uses, and for what."""

import re
from collections.abc import Iterator

from mcp_conformance.jsondata import Json, as_object, brief, dig, type_of
from mcp_conformance.rules.rule import rule
from mcp_conformance.rules.server.shapes import in_revision
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.servers.driver.answers import declares
from mcp_conformance.servers.finders.tools import is_rate_limited
from mcp_conformance.spec.shapes import methods
from mcp_conformance.wire.conversation import Call, Message

_HEADER_MISMATCH, _MISSING_CAPABILITY, _UNSUPPORTED_VERSION = _DEFINED = (-32020, -32021, -32022)
_STANDARD = (-32700, -32600, -32601, -32602, -32603)
_RETIRED = (-32002, -32042)
# Python's, that of JavaScript, Java and .NET, and Go's.
_STACK_TRACE = re.compile(r"Traceback \(most recent call last\)|(\n[ \t]+at [^\n]+){2}|goroutine \d+ \[")


def _code(message: Message) -> Json:
    return message.data["error"].get("code")


def _coded(traffic: Traffic) -> list[Message]:
    return [
        message for message in in_revision(traffic.errors, traffic.revision) if type_of(_code(message)) == "integer"
    ]


def _refusals(traffic: Traffic, *scenarios: str) -> list[Call]:
    flawed = (sent for sent in traffic.calls if sent.origin in scenarios and not sent.valid)
    return [sent for sent in flawed if _is_json_rpc_error(sent.reply) and not is_rate_limited(sent)]


def _is_json_rpc_error(reply: Message | None) -> bool:
    """The body of a refusal over HTTP may have an `error` member of another kind."""
    message = reply.data if reply else {}
    has_code = type_of(dig(message, "error", "code")) == "integer"
    return has_code or ("jsonrpc" in message and message.get("error") is not None)


def _other_code(call: Call, expected: int, *also: int) -> Iterator[str]:
    # What is wrong in the body also fails to match the headers, and nothing says which is checked first.
    mirrored = call.http and "Mcp-Method" in call.http.sent_headers
    if dig(call.error, "code") not in (expected, *also, *([_HEADER_MISMATCH] if mirrored else [])):
        yield f"expected error {expected}, got {call.outcome if call.error else 'an error with no code'}"


@rule(
    "errors/parse-error-code",
    "An error for text that is not JSON has code -32700",
    checks="jsonrpc.parse-error-code",
    # No clause gives a code to bytes that are not even text.
    over=lambda traffic: [sent for sent in _refusals(traffic, "errors/parse-error") if sent.sent.isascii()],
    absent="the server sent no JSON-RPC error for such text",
    implied_by=("errors/error-object",),
)
def parse_error_code(call: Call, traffic: Traffic) -> Iterator[str]:
    return _other_code(call, -32700)


@rule(
    "errors/invalid-request-code",
    "An error for JSON that is not a request has code -32600",
    checks="jsonrpc.invalid-request-code",
    over=lambda traffic: _refusals(traffic, "errors/invalid-request", "errors/strict-envelope"),
    absent="the server sent no JSON-RPC error for such JSON",
    implied_by=("errors/error-object",),
)
def invalid_request_code(call: Call, traffic: Traffic) -> Iterator[str]:
    # Params that are no object are also invalid params, and a method that is no string is also not found.
    message = as_object(call.data)
    also = [] if isinstance(message.get("params", {}), dict) else [-32602]
    also += [] if isinstance(message.get("method", ""), str) else [-32601]
    return _other_code(call, -32600, *also)


@rule(
    "errors/invalid-params-code",
    "An error for params that do not fit the method has code -32602",
    checks="jsonrpc.invalid-params-code",
    over=lambda traffic: _refusals(traffic, "errors/invalid-params", "errors/mistyped-capabilities"),
    absent="the server sent no JSON-RPC error for such params",
    implied_by=("errors/error-object", "resources/read", "prompts/get"),
)
def invalid_params_code(call: Call, traffic: Traffic) -> Iterator[str]:
    # A server may hold a request to its method's schema as a whole, or look for a resource of no name.
    also = [-32002] if call.method == "resources/read" else []
    # A version that is no string is also unsupported, or else makes it a request of the handshake era.
    also += [] if isinstance(call.meta("protocolVersion"), str | None) else [_UNSUPPORTED_VERSION, -32601]
    return _other_code(call, -32602, -32600, *also)


@rule("errors/reserved-range", "No undefined code is in MCP's range", checks="errors.reserved-range", over=_coded)
def reserved_range(message: Message, traffic: Traffic) -> Iterator[str]:
    if -32099 <= _code(message) <= -32020 and _code(message) not in _DEFINED + _RETIRED:
        yield f"the specification defines no error {_code(message)}"


@rule("errors/retired-codes", "No retired code is sent", checks="errors.retired-codes", over=_coded)
def retired_codes(message: Message, traffic: Traffic) -> Iterator[str]:
    if _code(message) in _RETIRED:
        yield f"error {_code(message)} is retired"


@rule("errors/legacy-range", "No code is in the legacy range", checks="errors.legacy-range", over=_coded)
def legacy_range(message: Message, traffic: Traffic) -> Iterator[str]:
    if -32019 <= _code(message) <= -32000 and _code(message) not in _RETIRED:
        yield f"error {_code(message)} is in the legacy range"


@rule(
    "errors/application-range",
    "No code of the server's own is in JSON-RPC's range",
    checks="errors.application-range",
    over=_coded,
)
def application_range(message: Message, traffic: Traffic) -> Iterator[str]:
    if -32768 <= _code(message) <= -32100 and _code(message) not in _STANDARD:
        yield f"error {_code(message)} is in the range that JSON-RPC keeps"


@rule(
    "errors/defined-meaning",
    "MCP's own codes are sent only for what they stand for",
    checks="errors.defined-meaning",
    over=_coded,
)
def defined_meaning(message: Message, traffic: Traffic) -> Iterator[str]:
    request, code = message.answers, _code(message)
    if not request or not request.valid:
        return
    if code == _UNSUPPORTED_VERSION:
        yield f"error {code}, although the request is in a version that the server serves"
    if code == _HEADER_MISMATCH and not _has_intricate_headers(request, traffic):
        yield f"error {code}, although " + ("the headers match the body" if request.http else "stdio has no headers")
    required = as_object(dig(request.error, "data", "requiredCapabilities"))
    declared = request.meta("clientCapabilities")
    if code == _MISSING_CAPABILITY and required and all(declares(declared, path) for path in _paths(required)):
        yield f"error {code}, although the request declares {brief(required)}"


def _has_intricate_headers(request: Call, traffic: Traffic) -> bool:
    """Whether the server could honestly see a mismatch in them, which the checks of headers judge."""
    if not request.http:
        return False
    if request.method not in methods(traffic.revision, "client") and request.params.keys() & {"name", "uri"}:
        return True  # nothing says whether another method mirrors its name
    tool = traffic.profile.tools.get(str(request.params.get("name")))
    return "x-mcp-header" in str(tool) or "=?base64?" in str(request.http.sent_headers)


def _paths(capabilities: Json) -> Iterator[tuple[str, ...]]:
    for name, inner in as_object(capabilities).items():
        yield (name,)
        yield from ((name, *path) for path in _paths(inner))


@rule(
    "errors/concise-message",
    "No error message is a stack trace",
    checks="errors.concise-message",
    over=lambda traffic: traffic.errors,
)
def concise_message(message: Message, traffic: Traffic) -> Iterator[str]:
    data = message.data["error"].get("message")
    if isinstance(data, str) and _STACK_TRACE.search(data):
        yield "its message holds a stack trace"
