"""What a launch shows, as plain data for the patterns of the official checks."""

from collections import defaultdict

from mcp_conformance.clients.launch import Launch
from mcp_conformance.jsondata import Object, as_object, dig
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.oauth import split_origin
from mcp_conformance.wire.oauth_flow import Flow, Kind, Step


def oauth_view(flow: Flow) -> Object:
    first = next(iter(flow.of(Kind.SERVER_METADATA)), None)

    def shown(kind: Kind) -> list[Object]:
        return [
            _step(step) | {"at_second_server": bool(first and step.origin != first.origin)} for step in flow.of(kind)
        ]

    ids, naming = flow.issued("client_id"), flow.of(Kind.AUTHORIZATION, Kind.TOKEN)
    return {
        "resource_metadata": shown(Kind.RESOURCE_METADATA),
        "server_metadata": shown(Kind.SERVER_METADATA),
        "registrations": shown(Kind.REGISTRATION),
        "authorizations": shown(Kind.AUTHORIZATION),
        "later_authorizations": shown(Kind.AUTHORIZATION)[1:],
        "tokens": shown(Kind.TOKEN),
        "schemes": [step.headers.get("authorization", "").partition(" ")[0] for step in flow.of(Kind.MCP)],
        "not_found": [split_origin(step.url)[1] for step in flow.steps if not step.served],
        "foreign_client_ids": [
            step.label for step in naming if ids.get(step.credentials[0], step).origin != step.origin
        ],
    }


def _step(step: Step) -> Object:
    return {
        "params": step.parameters,
        "body": step.document or step.parameters,  # the official server also reads a form
        "scopes": sorted(step.scopes),
        "client_id": step.credentials[0],
        "method": step.client_method,
        "status": step.status,
    }


def protocol_view(launch: Launch) -> Object:
    """`calls` and `retries` are the tool calls without and with inputResponses, by the tool's name."""
    posts = [_post(call) for call in launch.calls if call.http and call.http.verb == "POST" and call.method]
    by_method, calls, retries = (defaultdict[str, list[Object]](list) for _ in range(3))
    for post in posts:
        by_method[post["method"]].append(post)
    for post in by_method.get("tools/call", []):
        is_retry = dig(post, "params", "inputResponses") is not None
        (retries if is_retry else calls)[str(dig(post, "params", "name"))].append(post)
    side = launch.traffic.side.calls if launch.traffic.side else []
    return {
        "posts": posts,
        "last_post": posts[-1] if len(posts) > 1 else None,
        "capabilities": [as_object(call.meta("clientCapabilities")) for call in launch.calls],
        "last_arguments": dig(by_method, "tools/call", -1, "params", "arguments"),
        "methods": by_method,
        "calls": calls,
        "retries": retries,
        "answers": launch.mock.answers,
        "other_urls": [call.http.url for call in side if call.http],
    }


def _post(call: Call) -> Object:
    assert call.http
    headers = dict(call.http.sent_headers)
    return {"params": {}, **call.data, "headers": headers, "header_names": list(headers), "status": call.status}
