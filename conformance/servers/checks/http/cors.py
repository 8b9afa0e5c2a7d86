"""A server that offers CORS offers all that a client in a browser needs. The rules are those of the Fetch standard."""

from collections.abc import Iterator

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Object, brief
from mcp_conformance.schemas.headers import header_parameters
from mcp_conformance.servers.checks import Cases, ServerContext, check
from mcp_conformance.servers.checks.authorization.discovery import (
    challenges,
    opening_method,
    send_on_new_connection,
    without_credentials,
)
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.urls import is_web_url

_INSPECTOR = "http://localhost:6274"
_ALLOW_ORIGIN = "access-control-allow-origin"


@check("deployment/cors")
async def cors(context: ServerContext, cases: Cases) -> None:
    """CORS, if it is offered, covers all that a client needs."""
    if context.endpoint.traits.single_socket:
        raise NotTestableError("it takes a second connection, and the server serves one at a time")
    origin = _INSPECTOR
    preflight = await _preflight(context, origin, "POST")
    plain = await context.pool.send(Request(context.probe_method, headers={"Origin": origin}))
    if not (allowed := _header(preflight, _ALLOW_ORIGIN) or _header(plain, _ALLOW_ORIGIN)):
        raise NotApplicableError(f"the server offers no CORS to {origin}")
    if is_web_url(allowed) and allowed != origin:  # it names the one page that may use it
        preflight = await _preflight(context, origin := allowed, "POST")
    elif plain.status == 403:
        raise NotApplicableError(f"the server refuses the Origin {origin}")
    problems = [(preflight, text) for text in _preflight_problems(context, preflight, origin)]
    if context.facts["session"] and not problems:
        deletion = await _preflight(context, origin, "DELETE")
        if _header(deletion, _ALLOW_ORIGIN) and _unlisted(deletion, "allow-methods", ["DELETE"]):
            problems.append((deletion, "Access-Control-Allow-Methods lacks DELETE, so no session can be ended"))
    if not context.endpoint.traits.single_instance:
        variants: list[Object] = [{}]
        if omitted := without_credentials(context):
            variants.append(omitted)
        for headers in variants:
            call = await send_on_new_connection(
                context, Request(opening_method(context), headers=headers | {"Origin": origin})
            )
            problems += [(call, text) for text in _response_problems(call, origin)]
    async with cases.case() as case:
        case.calls += dict.fromkeys(call for call, _ in problems)
        case.require(not problems, "\n".join(f"{call.label}: {text}" for call, text in problems))


def _preflight_problems(context: ServerContext, preflight: Call, origin: str) -> Iterator[str]:
    if not 200 <= preflight.status < 300:
        yield f"the preflight, which a browser sends without credentials, got {preflight.outcome}"
        return
    yield from _origin_problems(preflight, origin)
    if missing := _unlisted(preflight, "allow-headers", _request_headers(context)):
        yield f"Access-Control-Allow-Headers lacks {', '.join(missing)}, so a browser does not send the request"


def _response_problems(call: Call, origin: str) -> Iterator[str]:
    if call.result is None and not (call.status == 401 and "bearer" in challenges(call)):
        return
    yield from (f"with HTTP {call.status}, {text}" for text in _origin_problems(call, origin))
    needed = [name for name in ("Mcp-Session-Id", "WWW-Authenticate") if _header(call, name.lower())]
    if missing := _unlisted(call, "expose-headers", needed):
        yield f"Access-Control-Expose-Headers lacks {', '.join(missing)}, so a browser hides it from the client"


def _origin_problems(call: Call, origin: str) -> Iterator[str]:
    if (allowed := _header(call, _ALLOW_ORIGIN)) not in ("*", origin):
        yield f"Access-Control-Allow-Origin is {brief(allowed) if allowed else 'missing'}; expected {brief(origin)}"


def _request_headers(context: ServerContext) -> list[str]:
    names = ["Content-Type", *context.endpoint.target.headers]
    if context.revision >= "2025-06-18":
        names.append("MCP-Protocol-Version")
    if context.facts["session"]:
        names.append("Mcp-Session-Id")
    if context.stateless:
        schemas = (tool.get("inputSchema") for tool in context.profile.tools.values())
        names += ["Mcp-Method", "Mcp-Name"]
        names += [f"Mcp-Param-{name}" for schema in schemas for name in header_parameters(schema)]
    return list(dict.fromkeys(names))


async def _preflight(context: ServerContext, origin: str, verb: str) -> Call:
    names = ",".join(sorted(name.lower() for name in _request_headers(context)))
    headers = {"Origin": origin, "Access-Control-Request-Method": verb, "Access-Control-Request-Headers": names}
    return await send_on_new_connection(
        context, Request(raw=b"", verb="OPTIONS", url=context.url.geturl(), headers=headers)
    )


def _unlisted(call: Call, field: str, names: list[str]) -> list[str]:
    """A wildcard stands for every name but Authorization."""
    listed = {item.strip().lower() for item in _header(call, f"access-control-{field}").split(",")}
    missing = [name for name in names if name.lower() not in listed]
    return [name for name in missing if "*" not in listed or name.lower() == "authorization"]


def _header(call: Call, name: str) -> str:
    return call.http.headers.get(name, "") if call.http else ""
