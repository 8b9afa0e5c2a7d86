"""A request is read whole, however the network cuts it into pieces."""

import itertools
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from mcp_conformance.checks.check import Cause
from mcp_conformance.checks.exceptions import NotTestableError
from mcp_conformance.jsondata import Object, brief
from mcp_conformance.servers import other_clients
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request, encode, message_for
from mcp_conformance.servers.other_clients import ask
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case
from mcp_conformance.wire.conversation import Call

_WIDE_TEXT = "é語😀"
_LARGE_BYTES = 250_000
_numbers = itertools.count()


@dataclass(frozen=True)
class Delivery:
    """The text is sent in the id, since that comes back and shows how it was read."""

    text: str = "plain"
    pauses: Callable[[bytes], tuple[int, ...]] = lambda body: ()
    headers: Object = field(default_factory=dict)
    meta: Object = field(default_factory=dict)

    async def send(self, client: Client) -> Call:
        request = Request(client.setup.probe_method, meta=self.meta, headers=self.headers)
        body = encode(message_for(request, client.connection.revision, 0) | {"id": f"{self.text}-{next(_numbers)}"})
        return await ask(client, replace(request, raw=body, pauses=self.pauses(body)))


def _inside_characters(body: bytes) -> tuple[int, ...]:
    return body.index("語".encode()) + 1, body.index("😀".encode()) + 2


@check(
    "network/split-body",
    "A body is read whole and as UTF-8 when it arrives late or in pieces",
    checks="network.split-body",
    explains=(Cause.MISREAD_TEXT,),
)
async def split_body(context: ServerContext, cases: Cases) -> None:
    deliveries = {
        "an ASCII body that arrives in two pieces": Delivery(pauses=lambda body: (len(body) // 2,)),
        "a non-ASCII body that arrives after its headers": Delivery(_WIDE_TEXT, lambda body: (0,)),
        "a body that is split inside a character": Delivery(_WIDE_TEXT, _inside_characters),
    }
    await _deliver(context, cases, deliveries)


@check("network/chunked-body", "A request in the chunked transfer coding is served", checks="network.chunked-body")
async def chunked_body(context: ServerContext, cases: Cases) -> None:
    chunked = Delivery(pauses=lambda body: (len(body) // 2,), headers={"Transfer-Encoding": "chunked"})
    await _deliver(context, cases, {"a chunked body": chunked})


@check("network/large-body", "A request of 250 kB is served", checks="network.large-body")
async def large_body(context: ServerContext, cases: Cases) -> None:
    await _deliver(context, cases, {"a body of 250 kB": Delivery(meta={"com.example/padding": "x" * _LARGE_BYTES})})


async def _deliver(context: ServerContext, cases: Cases, deliveries: dict[str, Delivery]) -> None:
    traits = context.endpoint.traits
    has_room = not (traits.single_instance or traits.single_socket)
    async with (
        other_clients.clients(context.pool, 1) if has_room else nullcontext([await context.pool.main()]) as [client]
    ):

        async def attempt(case: Case, delivery: Delivery) -> None:
            problem = _problem(first := await delivery.send(client))
            if problem:
                if _problem(plain := await Delivery().send(client)):
                    raise NotTestableError(f"{plain.label} got {plain.outcome}, even in one piece", plain)
                is_timeout = bool(first.end_detail)
                problem = problem if is_timeout else _problem(first := await delivery.send(client))
            case.calls.append(first)
            case.require(not problem, f"{first.label}: {problem}")

        await cases.each(deliveries.items(), attempt)


def _problem(call: Call) -> str:
    if call.disregarded:
        raise NotTestableError(f"{call.label}: {call.disregarded}")
    if call.result is None:
        return f"got {call.outcome}" + (f" {brief(call.error_text)}" if call.error_text else "")
    echoed = call.reply.id if call.reply else None
    return "" if echoed == call.id else f"the id {brief(call.id)} came back as {brief(echoed)}"
