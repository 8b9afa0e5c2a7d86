"""The official checks that a pattern cannot express. Each function yields its misses as (check id, text)."""

from collections.abc import Callable, Iterator

from mcp_conformance.clients.launch import Launch
from mcp_conformance.clients.oauth.attempt import AuthorizationAttempt
from mcp_conformance.clients.oauth.server import TOKEN_PREFIX
from mcp_conformance.jsondata import Json, brief, dig
from mcp_conformance.rules.client.oauth_rule import is_exchange
from mcp_conformance.rules.wire_schema import SCHEMA_CHECK, schema_flaw
from mcp_conformance.spec.revisions import META_PREFIX, REVISIONS, is_stateless
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.mirroring import header_value, mirrored_values, mirroring_flaws
from mcp_conformance.wire.oauth import digest
from mcp_conformance.wire.oauth_flow import Kind

Misses = Iterator[tuple[str, str]]  # an empty id stands for that of the entry which names the function
_EARLIEST_RECONNECTION = 0.45  # seconds, for `retry: 500`


def pkce_verifier(tried: AuthorizationAttempt) -> Misses:
    for step in filter(is_exchange, tried.flow.of(Kind.TOKEN)):
        authorizations = step.earlier(Kind.AUTHORIZATION)
        challenge = authorizations[-1].parameters.get("code_challenge") if authorizations else None
        if not (verifier := step.parameters.get("code_verifier")):
            yield "pkce-code-verifier-sent", "a token request has no code_verifier"
        if not verifier or digest(verifier) != challenge:
            yield "pkce-verifier-matches-challenge", "code_verifier does not match code_challenge"


def bearer_tokens(tried: AuthorizationAttempt) -> Misses:
    tokens = (step.authorization("bearer") for step in tried.flow.of(Kind.MCP) if step.status == 401)
    if any(token and not token.startswith(TOKEN_PREFIX) for token in tokens):
        yield "invalid-bearer-token", "the client sent a token that was never issued"


def resource_parameter(tried: AuthorizationAttempt) -> Misses:
    """Judges only the last request of each kind."""
    sent = {}
    for name, kind in (("authorization", Kind.AUTHORIZATION), ("token", Kind.TOKEN)):
        steps = tried.flow.of(kind)
        if steps and "resource" in steps[-1].parameters:
            sent[name] = steps[-1].parameters["resource"]
        else:
            yield f"resource-parameter-in-{name}", f"no {kind} had `resource`"
    if any(":" not in resource or resource.partition("#")[2] for resource in sent.values()):
        yield "resource-parameter-valid-uri", "`resource` has no scheme, or has a fragment"
    if len(set(sent.values())) > 1:
        yield "resource-parameter-consistency", "`resource` differs between the two requests"
    if (published := set(tried.flow.issued("resource"))) and not published.issuperset(sent.values()):
        yield "resource-parameter-matches-prm", "`resource` is not exactly that of the resource metadata"


def discards_response(tried: AuthorizationAttempt) -> Misses:
    if not (tried.flow.of(Kind.SERVER_METADATA) and tried.flow.of(Kind.AUTHORIZATION)):
        yield "", "the client never got an authorization response"
    elif tried.flow.of(Kind.TOKEN):
        yield "", "the client redeemed the code"


def extension(tried: AuthorizationAttempt) -> Misses:
    yield from tried.server.misses().items()


def wire_schema(launch: Launch) -> Misses:
    for message in (message for each in launch.traffic.connections for message in each.from_client):
        revision, http = launch.mock.revision, message.call and message.call.http
        if not is_stateless(revision) and http:
            named = http.sent_header("mcp-protocol-version") or "2025-03-26"
            revision = named if named in REVISIONS else revision
        if flaw := schema_flaw(message, revision):
            yield SCHEMA_CHECK, f"{message.label}: {flaw}"


def retry_timing(launch: Launch) -> Misses:
    gets = [call for call in launch.calls if call.http and call.http.verb == "GET"]
    calls = _requests(launch, "tools/call")
    if not gets:
        yield "client-sse-graceful-reconnect", "the client sent no GET"
    elif calls and gets[-1].started - calls[-1].started < _EARLIEST_RECONNECTION:
        yield "client-sse-retry-timing", "no GET came 500 ms or more after the stream had closed"


def last_event_id(launch: Launch) -> Misses:
    if not any(call.http and call.http.sent_header("last-event-id") for call in launch.calls):
        yield "", "no GET had Last-Event-ID"


def version_header(launch: Launch) -> Misses:
    for call in launch.calls:
        header, version = call.http and call.http.sent_header("mcp-protocol-version"), call.meta("protocolVersion")
        if header and version is not None and header != version:
            yield "", f"{call.label}: the header differs from {META_PREFIX}protocolVersion"


def standard_headers(launch: Launch) -> Misses:
    """Judges only the first request of each method."""
    first = {call.method: call for call in reversed(launch.calls) if call.method not in ("", "server/discover")}
    if not first:
        yield "", "the client sent no request but server/discover"
    for method, call in first.items():
        flaws = mirroring_flaws(call, {})
        yield from (("", f"{method}: {name} is {flaws[name]}") for name in ("Mcp-Method", "Mcp-Name") if name in flaws)


def custom_headers(launch: Launch) -> Misses:
    """Each kind of value has a check id, which fails unless some argument is of that kind."""
    tools = {tool["name"]: tool for rule in launch.mock.script for tool in dig(rule, "result", "tools") or []}
    unseen = {"mirrors-designated-params", "encode-values", "base64-unsafe"}
    for call in _requests(launch, "tools/call"):
        if call.params.get("name") != "test_custom_headers":
            continue
        unseen.discard("mirrors-designated-params")
        flaws = mirroring_flaws(call, tools)
        for name, value in mirrored_values(call.data, tools).items():
            if name.startswith("Mcp-Param-"):
                kind = _kind_of(value)
                unseen.discard(kind)
                if name in flaws:
                    yield f"sep-2243-client-{kind}", f"{name} is {flaws[name]} for {brief(value)}"
    for kind in sorted(unseen):
        yield f"sep-2243-client-{kind}", "no call of test_custom_headers had such an argument"


def _kind_of(argument: Json) -> str:
    if not isinstance(argument, str):
        return "encode-values"
    return "mirrors-designated-params" if header_value(argument) == argument else "base64-unsafe"


def _requests(launch: Launch, method: str) -> list[Call]:
    return [call for call in launch.calls if call.method == method]


OF_OAUTH: dict[str, Callable[[AuthorizationAttempt], Misses]] = {
    judge.__name__: judge for judge in (pkce_verifier, bearer_tokens, resource_parameter, discards_response, extension)
}
OF_PROTOCOL: dict[str, Callable[[Launch], Misses]] = {
    judge.__name__: judge
    for judge in (wire_schema, retry_timing, last_event_id, version_header, standard_headers, custom_headers)
}
