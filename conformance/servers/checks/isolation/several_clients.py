"""A server serves several clients, and what one of them does leaves the others as they were."""

from dataclasses import dataclass

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.checks.registry import register
from mcp_conformance.jsondata import brief
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers import other_clients
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.trials import all_trials
from mcp_conformance.servers.other_clients import Departure, ask, outcome_of, repeatable_calls, request_like
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.records import End

_SIGNS_OF_STATE = ("notifications/message", "sampling/createMessage", "elicitation/create", "roots/list")


@dataclass(frozen=True, kw_only=True, eq=False)
class NextClient(ActiveCheck):
    """Not a `@check`, whose cases need the connection that such a server no longer gives."""

    async def run(self, context: ServerContext) -> CheckResult:
        if not (refusal := await context.pool.refusal_of_next_client()):
            return CheckResult(Outcome.PASSED)
        ended = [call for call in context.pool.connections[0].calls if call.label == "DELETE" and call.status < 300]
        said = f" {brief(refusal.error_text)}" if refusal.error_text else ""
        text = f"only the first client can connect: after it had left, initialize got {refusal.outcome}{said}"
        # Where DELETE is refused, the first session may still be open.
        return CheckResult(Outcome.FAILED if ended else Outcome.WARNED, text, [*ended, refusal], unanswered=refusal)


@dataclass(frozen=True, kw_only=True, eq=False)
class SeveralClients(ActiveCheck):
    async def run(self, context: ServerContext) -> CheckResult:
        traits = context.endpoint.traits
        if traits.single_socket:
            return CheckResult(Outcome.FAILED, "a second HTTP connection is not served until the first one closes")
        if traits.single_instance and not traits.second_client:
            raise NotTestableError("a second client met a limit, which may be that of a proxy")
        return CheckResult(Outcome.FAILED if traits.second_client else Outcome.PASSED, traits.second_client)


register(
    NextClient(
        id="isolation/next-client",
        title="A client can connect after the first one has left",
        requirements=("isolation.next-client",),
    )
)
register(
    SeveralClients(
        id="isolation/several-clients",
        title="Two clients can be connected at once",
        requirements=("isolation.several-clients",),
        implied_by=("isolation/next-client",),
    )
)


@check("isolation/leaving", "A client that leaves does no harm to another", checks="isolation.leaving", alone=True)
async def leaving(context: ServerContext, cases: Cases) -> None:
    if context.health.fatal_departure:
        raise NotTestableError("the server exits when a client leaves")
    await context.once(all_trials)
    request = other_clients.slowest_request(context.pool)
    async with cases.case() as case:

        async def harm_of(departures: list[Departure]) -> str:
            async with other_clients.clients(context.pool, 1 + len(departures)) as (staying, *others):
                stream = staying.stream if staying.stream and not staying.stream.end else None
                running = staying.begin(request)
                await other_clients.leave(others, departures, request)
                calls = [await outcome_of(staying, running), await ask(staying, Request(context.probe_method))]
                for when, call in zip(("running", "next"), calls, strict=True):
                    if call.result is None and not call.disregarded:
                        case.calls += [call] if departures else []
                        return f"another client's {when} {call.label} got {call.outcome}"
                return "another client's GET stream was closed" if departures and stream and _is_cut(stream) else ""

        try:
            way, harm = await other_clients.find_harmful_departure(context.pool, harm_of) or ("", "")
        except NotTestableError as error:
            if not (case.calls and error.call and error.call.end is End.UNREACHABLE):
                raise
            way, harm = "ends its session or disconnects", "the server goes down"
        case.require(not harm, f"when one client {way}, {harm}")


def _is_cut(stream: Call) -> bool:
    """A server that has its clients poll closes streams by itself."""
    return bool(
        stream.end and stream.http and stream.http.streamed and not any(each.retry for each in stream.http.events)
    )


@check(
    "isolation/own-state",
    "A new client's capabilities and log level do not replace those of an earlier one",
    checks="isolation.own-state",
    exclusive="logging",
)
async def own_state(context: ServerContext, cases: Cases) -> None:
    await context.once(all_trials)
    by_sign = {message.method: call for call in repeatable_calls(context.pool) for message in call.received}
    requests = [request_like(call) for call in dict.fromkeys(filter(None, map(by_sign.get, _SIGNS_OF_STATE)))]
    if not requests or not (context.transport == "sse" or context.facts["session"]):
        raise NotApplicableError("the server has no sessions, or nothing that was tried logs or asks")

    async def set_level(client: Client, level: str) -> None:
        if "logging" in context.profile.capabilities:
            await ask(client, Request("logging/setLevel", {"level": level}))

    async def signs(client: Client) -> set[str]:
        start = len(client.connection.from_server)
        await context.each(requests, lambda request: ask(client, request))
        return {message.method for message in client.connection.from_server[start:]}.intersection(_SIGNS_OF_STATE)

    async with other_clients.clients(context.pool, 1) as [first], cases.case() as case:
        await set_level(first, "debug")
        before = await signs(first)
        newcomer = await other_clients.connect(context.pool, {"capabilities": {}})
        await set_level(newcomer, "emergency")
        lost = before - await signs(first)
        await set_level(newcomer, "debug")
        if lost:  # they must come back for a client that has the last word, or the newcomer was not the cause
            async with other_clients.clients(context.pool, 1) as [last]:
                await set_level(last, "debug")
                lost &= await signs(last)
        context.endpoint.tasks.start_soon(newcomer.close)
        did = "had connected with no capabilities and set the log level emergency"
        case.require(not lost, f"a client got no more {' or '.join(sorted(lost))} after another {did}")
