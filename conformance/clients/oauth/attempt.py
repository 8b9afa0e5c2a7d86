"""Starts the client in one deployment."""

import json
from dataclasses import dataclass
from functools import partial

import anyio

from mcp_conformance.clients.context import ClientContext
from mcp_conformance.clients.launch import Launch
from mcp_conformance.clients.mock import DEFAULT_TASK, Mock
from mcp_conformance.clients.oauth.deployment import Deployment, OAuthResponse, deployments
from mcp_conformance.clients.oauth.resource import ProtectedResource
from mcp_conformance.clients.oauth.server import AuthorizationServer
from mcp_conformance.clients.official import strictness
from mcp_conformance.jsondata import Object
from mcp_conformance.transports.listener import Exchange
from mcp_conformance.wire.oauth import OAuthRequest
from mcp_conformance.wire.oauth_flow import Flow

_TOOL = {"name": "test-tool", "inputSchema": {"type": "object"}}
_SCRIPT: list[Object] = [{"on": "tools/list", "result": {"tools": [_TOOL]}}]


@dataclass(frozen=True)
class AuthorizationAttempt:
    launch: Launch
    flow: Flow
    server: AuthorizationServer


async def attempt(context: ClientContext, name: str) -> AuthorizationAttempt:
    """All checks that ask for a deployment share one start of the client."""
    return await context.once(("oauth", name), partial(_start, context, name))


async def _start(context: ClientContext, name: str) -> AuthorizationAttempt:
    deployment, revision = deployments()[name], context.revision
    task, tools = (deployment.task, _SCRIPT) if context.client.contract else (DEFAULT_TASK, [])
    is_official = task == name
    script = [*(strictness.script(revision) if is_official else context.prelude), *tools]
    server_class, resource_class = _classes(deployment)
    servers: list[AuthorizationServer] = []

    async def guard(exchange: Exchange) -> None:
        request = _request(exchange, launch.origin)
        if response := resource(request):
            await _respond(exchange, response)
        elif is_official:
            await strictness.refuse_flawed(exchange, revision)
        else:
            await anyio.sleep(resource.delay(request))

    async def serve(index: int, exchange: Exchange) -> None:
        await _respond(exchange, servers[index](_request(exchange, servers[index].origin)))

    async with context.stage(Mock(revision, script, task=task), gate=guard) as launch:
        for index in range(2 if deployment.moves or deployment.redirects_calls else 1):
            origin = launch.origin if deployment.same_origin else await launch.listen(partial(serve, index))
            servers.append(server_class(deployment, origin))
        resource = resource_class(deployment, launch.origin, servers)
        await context.start(launch, servers[0].context())
    return AuthorizationAttempt(launch, Flow(launch.traffic.all_connections), servers[0])


def _classes(deployment: Deployment) -> tuple[type[AuthorizationServer], type[ProtectedResource]]:
    if not deployment.extension:
        return AuthorizationServer, ProtectedResource
    from mcp_conformance.clients.oauth.extensions import EXTENSIONS

    return EXTENSIONS[deployment.extension]


def _request(exchange: Exchange, origin: str) -> OAuthRequest:
    return OAuthRequest(exchange.verb, origin + exchange.target, exchange.headers, exchange.body)


async def _respond(exchange: Exchange, response: OAuthResponse) -> None:
    if response.document is None:
        await exchange.respond(response.status, response.headers)
    else:
        headers = {"Content-Type": "application/json"} | response.headers
        await exchange.respond(response.status, headers, json.dumps(response.document).encode())
