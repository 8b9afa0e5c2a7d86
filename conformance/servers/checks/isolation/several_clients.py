"""A server serves several clients, and what one of them does leaves the others as they were."""

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.server.client_features import ELICIT, ROOTS, SAMPLE
from mcp_conformance.rules.server.logging import LOG
from mcp_conformance.servers import other_clients
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.checks.writing import UNCONFIRMED, require_repeatable
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.servers.finders.working import repeatable
from mcp_conformance.servers.other_clients import Departure, clients, request_like, send_once, wait_for
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.records import End

_DEPEND_ON_CLIENT = (LOG, SAMPLE, ELICIT, ROOTS)  # on its log level, or on its capabilities


@check("isolation/next-client")
async def next_client(context: ServerContext, cases: Cases) -> CheckResult:
    """A client can connect after the first one has left.

    It has no cases, since they need the connection that such a server no longer gives.
    """
    if not (refusal := await context.pool.refusal_of_next_client()):
        return CheckResult(Outcome.PASSED)
    calls = context.pool.connections[0].calls
    ended = [call for call in calls if call.http and call.http.verb == "DELETE" and call.http.succeeded]
    said = f" {brief(refusal.error_text)}" if refusal.error_text else ""
    text = f"only the first client can connect: after it had left, initialize got {refusal.outcome}{said}"
    # Where DELETE is refused, the first session may still be open.
    return CheckResult(Outcome.FAILED if ended else Outcome.WARNED, text, [*ended, refusal], unanswered=refusal)


@check("isolation/several-clients", implied_by="isolation/next-client")
async def several_clients(context: ServerContext, cases: Cases) -> CheckResult:
    """Two clients can be connected at once."""
    traits = context.endpoint.traits
    if traits.single_socket:
        return CheckResult(Outcome.FAILED, "a second HTTP connection is not served until the first one closes")
    if traits.single_instance and not traits.second_client:
        raise NotTestableError("a second client met a limit, which may be that of a proxy")
    return CheckResult(Outcome.FAILED if traits.second_client else Outcome.PASSED, traits.second_client)


@check("isolation/leaving", alone=True)
async def leaving(context: ServerContext, cases: Cases) -> None:
    """A client that leaves does no harm to another."""
    require_safe_departure(context)
    await all_trials(context)
    async with cases.case() as case:
        harms: list[str] = []

        async def harm_of(departures: list[Departure]) -> str:
            # Only the first try may write, since the others are there to confirm it.
            request = other_clients.slowest_request(context.pool, may_write=not harms)
            harms.append(await _harm_to_other_client(case, request, departures))
            return harms[-1]

        try:
            way, harm = await other_clients.find_harmful_departure(context.pool, harm_of) or ("", "")
        except NotTestableError as error:
            if not (case.calls and error.call and error.call.end is End.UNREACHABLE):
                raise
            way, harm = "ends its session or disconnects", "the server goes down"
        if case.calls and not harm:
            require_repeatable(case.calls[0], f"when clients leave, {harms[0]}")
        case.require(not harm, f"when one client {way}, {harm}")


async def _harm_to_other_client(case: Case, request: Request, departures: list[Departure]) -> str:
    """What happens to a client that stays while the others leave; empty if nothing does."""
    context = case.context
    async with clients(context.pool, 1 + len(departures)) as (staying, *others):
        stream = staying.stream if staying.stream and not staying.stream.end else None
        running = staying.begin(request)
        await other_clients.leave(others, departures, request)
        calls = [await wait_for(staying, running), await send_once(staying, Request(context.probe_method))]
        for when, call in zip(("running", "next"), calls, strict=True):
            if call.result is None and not call.disregarded:
                if departures:
                    case.calls.append(call)
                return f"another client's {when} {call.label} got {call.outcome}"
        return "another client's GET stream was closed" if departures and stream and _was_closed(stream) else ""


def require_safe_departure(context: ServerContext) -> None:
    if context.health.fatal_departure:
        raise NotTestableError("the server exits when a client leaves")


def _was_closed(stream: Call) -> bool:
    """A server that has its clients poll closes streams by itself."""
    http = stream.http
    return bool(stream.end and http and http.streamed and not any(event.retry for event in http.events))


@check("isolation/own-state", exclusive="logging")
async def own_state(context: ServerContext, cases: Cases) -> None:
    """A new client's capabilities and log level do not replace those of an earlier one."""
    writing_first = sorted(await repeatable(context), key=lambda call: not call.note.may_write)
    causes = {message.method: call for call in writing_first for message in call.received}  # the last one counts
    calls = dict.fromkeys(causes[method] for method in _DEPEND_ON_CLIENT if method in causes)
    requests = list(map(request_like, calls))
    if not requests or not (context.transport == "sse" or context.facts["session"]):
        raise NotApplicableError("the server has no sessions, or nothing that was tried logs or asks")

    async def set_level(client: Client, level: str) -> None:
        if "logging" in context.profile.capabilities:
            await send_once(client, Request("logging/setLevel", {"level": level}))

    async def methods_sent_to(client: Client) -> set[str]:
        start = len(client.connection.from_server)
        await context.each(requests, lambda request: send_once(client, request))
        return {message.method for message in client.connection.from_server[start:]}.intersection(_DEPEND_ON_CLIENT)

    async with clients(context.pool, 1) as [first], cases.case() as case:
        await set_level(first, "debug")
        before = await methods_sent_to(first)
        later = await other_clients.connect(context.pool, {"capabilities": {}})
        await set_level(later, "emergency")
        lost = before - await methods_sent_to(first)
        await set_level(later, "debug")
        caveat = ""
        if any(call.note.may_write for call in calls):
            caveat = f"; {UNCONFIRMED}"
            lost.discard(ROOTS)  # many servers ask once in a session
        elif lost:  # the latest client must get them a second time, or the other was not the cause
            async with clients(context.pool, 1) as [latest]:
                await set_level(latest, "debug")
                await methods_sent_to(latest)
                lost &= await methods_sent_to(latest)
        context.endpoint.tasks.start_soon(later.close)
        did = "had connected with no capabilities and set the log level emergency"
        case.require(not lost, f"a client got no more {' or '.join(sorted(lost))} after another {did}{caveat}")
