"""A request is read whole, however the network cuts it into pieces."""

import itertools
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from mcp_conformance.checks.check import Cause
from mcp_conformance.checks.exceptions import NotTestableError, unless_disregarded
from mcp_conformance.jsondata import Object, brief
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request, encode, message_for
from mcp_conformance.servers.other_clients import clients, send_once
from mcp_conformance.wire.conversation import Call

_NON_ASCII = "é語😀"
_numbers = itertools.count()


@dataclass(frozen=True)
class Delivery:
    """The text is sent in the id, since that comes back and shows how it was read."""

    label: str
    text: str = "plain"
    pauses: Callable[[bytes], tuple[int, ...]] = lambda body: ()
    headers: Object = field(default_factory=dict)
    meta: Object = field(default_factory=dict)

    async def send(self, client: Client) -> Call:
        request = Request(client.setup.probe_method, meta=self.meta, headers=self.headers)
        body = encode(message_for(request, client.connection.revision, 0) | {"id": f"{self.text}-{next(_numbers)}"})
        return unless_disregarded(await send_once(client, replace(request, raw=body, pauses=self.pauses(body))))


@check("network/split-body", explains=(Cause.MISREAD_TEXT,))
async def split_body(context: ServerContext, cases: Cases) -> None:
    """A body is read whole and as UTF-8 when it arrives late or in pieces."""
    await _deliver(
        cases,
        Delivery("an ASCII body that arrives in two pieces", pauses=_in_the_middle),
        Delivery("a non-ASCII body that arrives after its headers", _NON_ASCII, lambda body: (0,)),
        Delivery("a body that is split inside a character", _NON_ASCII, _inside_characters),
    )


@check("network/chunked-body")
async def chunked_body(context: ServerContext, cases: Cases) -> None:
    """A request in the chunked transfer coding is served."""
    await _deliver(cases, Delivery("a chunked body", pauses=_in_the_middle, headers={"Transfer-Encoding": "chunked"}))


@check("network/large-body")
async def large_body(context: ServerContext, cases: Cases) -> None:
    """A request of 250 kB is served."""
    await _deliver(cases, Delivery("a body of 250 kB", meta={"com.example/padding": "x" * 250_000}))


def _in_the_middle(body: bytes) -> tuple[int, ...]:
    return (len(body) // 2,)


def _inside_characters(body: bytes) -> tuple[int, ...]:
    return body.index("語".encode()) + 1, body.index("😀".encode()) + 2


async def _deliver(cases: Cases, *deliveries: Delivery) -> None:
    pool, traits = cases.context.pool, cases.context.endpoint.traits
    has_one_client = traits.single_instance or traits.single_socket
    async with nullcontext([await pool.main()]) if has_one_client else clients(pool, 1) as [client]:

        async def attempt(case: Case, delivery: Delivery) -> None:
            if _problem(call := await delivery.send(client)):
                if _problem(plain := await Delivery("in one piece").send(client)):
                    raise NotTestableError(f"{plain.label} got {plain.outcome}, even in one piece", plain)
                if not call.end_detail:  # a timeout is too costly to confirm
                    call = await delivery.send(client)
            case.calls.append(call)
            case.require(not _problem(call), f"{call.label}: {_problem(call)}")

        await cases.each(deliveries, attempt)


def _problem(call: Call) -> str:
    if call.result is None:
        return f"got {call.outcome}" + (f" {brief(call.error_text)}" if call.error_text else "")
    echoed = call.reply.id if call.reply else None
    return "" if echoed == call.id else f"the id {brief(call.id)} came back as {brief(echoed)}"
