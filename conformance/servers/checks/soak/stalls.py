"""With --mcp-soak: a client that leaves its stream or does not answer must not hold the server up."""

import anyio

from mcp_conformance.checks.exceptions import NotApplicableError
from mcp_conformance.rules.server.client_features import ROOTS
from mcp_conformance.servers import other_clients
from mcp_conformance.servers.checks import Cases, ServerContext, check
from mcp_conformance.servers.checks.isolation.several_clients import require_safe_departure
from mcp_conformance.servers.checks.soak import require_soak
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.working import repeatable
from mcp_conformance.servers.other_clients import request_like, send_once
from mcp_conformance.wire.conversation import Call, Message

_STREAMS = 210  # Tomcat and Jetty have 200 workers by default


@check("soak/abandoned-streams", exclusive="load")
async def abandoned_streams(context: ServerContext, cases: Cases) -> None:
    """The server still answers after many clients have dropped their streams."""
    require_soak(context)
    require_safe_departure(context)
    probe, dropped = Request(context.probe_method), 0
    async with other_clients.clients(context.pool, 1) as [staying], cases.case() as case:
        if context.transport == "http" and (not staying.stream or staying.stream.end):
            raise NotApplicableError("the server holds no GET stream open")
        while (call := await send_once(staying, probe)).result is not None and dropped < _STREAMS:
            await (await other_clients.connect(context.pool)).channel.close()
            dropped += 1
        if not call.reply and not call.status:
            await anyio.sleep(context.settings.soak)  # a keep-alive may yet show the server that they are gone
            call = await send_once(staying, probe)
        case.calls.append(call)
        text = f"after {dropped} clients had closed their GET streams, another's {call.label} got {call.outcome}"
        case.require(call.reply or call.status, text)
    if not (call.reply or call.status) and context.endpoint.launches:
        await context.pool.restart()


@check("soak/unanswered-roots", exclusive="load")
async def unanswered_roots(context: ServerContext, cases: Cases) -> None:
    """A request that can do without roots does not wait for a client that never sends them."""
    require_soak(context)
    working = [call for call in await repeatable(context) if not call.note.may_write]
    if not working or not any(each.method == ROOTS for used in context.pool.connections for each in used.from_server):
        raise NotApplicableError("the server never asked for roots, or no read-only request works")
    request = request_like(min(working, key=_questions))
    ignored: list[Message] = []
    async with other_clients.clients(context.pool, 1) as [silent], cases.case() as case:
        respond = silent.on_request

        def ignore_roots(question: Message) -> None:
            if question.method == ROOTS:
                ignored.append(question)
            else:
                respond(question)

        silent.on_request = ignore_roots
        case.calls.append(call := await send_once(silent, request))
        is_held = bool(ignored) and not call.reply
        if is_held:
            rootless = await other_clients.connect(context.pool, {"capabilities": {}})
            is_held = (await send_once(rootless, request)).succeeded
            await rootless.close()
        text = f"{call.label} works for a client without roots, but while {ROOTS} was unanswered it got {call.outcome}"
        case.require(not is_held, text)


def _questions(call: Call) -> tuple[bool, int]:
    """Tools first, and of those one that asked the client for nothing."""
    return call.method != "tools/call", sum(message.is_request for message in call.received)
