"""Requests for input in the stateless era: where they may appear, and what they may ask of this client."""

from mcp_conformance.jsondata import brief, dig
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.server.client_features import FORM, input_requests, needed_capability
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.spec.codes import MISSING_CAPABILITY
from mcp_conformance.wire.conversation import Call, Message

_MAY_ASK = ("tools/call", "prompts/get", "resources/read")
_NOTHING_ASKED = "nothing asked for input"


def asking(traffic: Traffic) -> list[Call]:
    return [call for call in traffic.results(*_MAY_ASK) if call.asks and call.valid]


def capability_refusals(traffic: Traffic) -> list[Call]:
    return [call for call in traffic.calls if call.valid and call.error_code == MISSING_CAPABILITY]


def _declares(call: Call, path: tuple[str, ...]) -> bool:
    declared = call.meta("clientCapabilities")
    return dig(declared, *path) is not None or (path == FORM and dig(declared, "elicitation") == {})


@rule("input-required/supported-methods", over=Traffic.results)
def supported_methods(call: Call, traffic: Traffic) -> Findings:
    """Only tools/call, prompts/get and resources/read ask for input."""
    if call.asks and call.method not in _MAY_ASK:
        yield "was answered with input_required"


@rule("input-required/unique-keys", over=asking, absent=_NOTHING_ASKED)
def unique_keys(call: Call, traffic: Traffic) -> Findings:
    """No two input requests share a key."""
    assert call.reply
    for key in call.reply.content.repeated_keys:
        if key in input_requests(call):
            yield f"inputRequests has the key {brief(key)} twice"


@rule("input-required/declared-capability", over=asking, absent=_NOTHING_ASKED)
def declared_capability(call: Call, traffic: Traffic) -> Findings:
    """Input is asked for only in ways that the request declares."""
    for question in input_requests(call).values():
        needed = needed_capability(question)
        if needed and not _declares(call, needed):
            yield f"asks for {question['method']}, though the request does not declare {'.'.join(needed)}"


@rule(
    "statelessness/missing-capability-data",
    over=capability_refusals,
    absent="no request was refused for a missing capability",
)
def missing_capability_data(call: Call, traffic: Traffic) -> Findings:
    """A -32021 error names a capability that the request lacks."""
    required = dig(call.error, "data", "requiredCapabilities")
    if not isinstance(required, dict):
        yield "error -32021 has no object in data.requiredCapabilities"
        return
    if not all(isinstance(parts, dict) for parts in required.values()):
        yield "data.requiredCapabilities is not shaped like client capabilities: each member must be an object"
        return
    paths: list[tuple[str, ...]] = [(name, part) for name, parts in required.items() for part in parts]
    paths += [(name,) for name in required]
    if required.get("elicitation") == {}:
        paths.append(FORM)
    if all(_declares(call, path) for path in paths):
        yield f"data.requiredCapabilities is {brief(required)}, which names nothing that the request lacks"


@rule("statelessness/no-server-requests", over=lambda traffic: traffic.messages)
def no_server_requests(message: Message, traffic: Traffic) -> Findings:
    """The server sends no request of its own."""
    # A request without the revision in `_meta` may be taken for one of the handshake era.
    if message.is_request and (not message.call or message.call.meta("protocolVersion") == traffic.revision):
        yield "was sent as a request"
