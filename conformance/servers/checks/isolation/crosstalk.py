"""While several clients have requests open, each gets its own answers and messages, and nobody else's."""

import itertools
import json
from dataclasses import dataclass, replace
from functools import partial

import anyio

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import as_object, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.common.notifications import PROGRESS
from mcp_conformance.rules.server.client_features import ELICIT, SAMPLE
from mcp_conformance.rules.server.logging import LOG
from mcp_conformance.schemas.validity import violations
from mcp_conformance.servers import other_clients
from mcp_conformance.servers.checks import Cases, ServerContext, check
from mcp_conformance.servers.checks.writing import UNCONFIRMED
from mcp_conformance.servers.driver.client import Client
from mcp_conformance.servers.driver.requests import Request
from mcp_conformance.servers.finders.working import repeatable
from mcp_conformance.servers.other_clients import concurrently, on_get_stream_during, request_like, send_once, wait_for
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.records import End

_MARKED_REQUESTS = 2
_QUESTIONS = (SAMPLE, ELICIT)
# A member that only the results of one method have.
_RESULT_KEYS = {method: kind.key for method, kind in LISTS.items()} | {
    "tools/call": "content",
    "prompts/get": "messages",
    "resources/read": "contents",
    "server/discover": "supportedVersions",
}
_markers = (f"marker{number:06}" for number in itertools.count())


@dataclass(frozen=True)
class Crosstalk:
    text: str
    calls: list[Call]  # the last is the one that missed
    is_refusal: bool = False
    by_marker: bool = False


@check("isolation/own-answers", alone=True)  # other traffic would disturb the controls
async def own_answers(context: ServerContext, cases: Cases) -> None:
    """Clients that use the same id at the same time each get their own answer."""
    working = sorted(map(request_like, await repeatable(context)), key=lambda each: each.method != "tools/call")
    marked = [request for request in working if _marked(context, request, "marker") != request][:_MARKED_REQUESTS]
    slowest = other_clients.slowest_request(context.pool, may_write=True)
    lists = [Request(method) for method, listing in context.profile.listings.items() if listing.complete]
    quick = [*lists[:2], Request(context.probe_method)]
    rounds = [([quick[0], request, request], False) for request in [*marked, slowest]] + [(quick, False)]
    if not context.stateless:
        rounds.append(([slowest, slowest], True))
    async with other_clients.clients(context.pool, 3) as clients, cases.case() as case:
        ids = itertools.count(1)  # as real clients have them
        unconfirmed: list[Crosstalk] = []
        for requests, cancels in rounds:
            attempt = partial(_attempt, context, clients, requests, cancels=cancels)
            if not (miss := await attempt(shared_id=next(ids))):
                continue
            if any(_may_write(clients[0], request) for request in requests):
                unconfirmed.append(miss)  # a later round may show the same with requests that only read
                continue
            if await attempt(in_turn=True, must_echo=miss.by_marker):
                continue  # the cause is not the other clients
            without_shared_id = await attempt() or await attempt()  # a race may be missed once
            if miss.is_refusal and (without_shared_id or not await attempt(shared_id=next(ids))):
                continue  # a server may shed load
            did = "cancelled a request with the same id" if cancels else "had a request with the same id open"
            case.calls += miss.calls
            text = f"{miss.text}, when another client {'had a request open' if without_shared_id else did}"
            case.require(False, text, outcome=Outcome.WARNED if miss.is_refusal else Outcome.FAILED)
        for miss in sorted(unconfirmed, key=lambda miss: miss.is_refusal)[:1]:
            text = f"{miss.text}, when another client had a request open; {UNCONFIRMED}"
            if miss.is_refusal:
                raise NotTestableError(text)
            case.calls += miss.calls
            case.require(False, text, outcome=Outcome.WARNED)
        case.judged = True


def _may_write(client: Client, request: Request) -> bool:
    return client.setup.call_policy.may_write(request, *client.prepare(request))


async def _attempt(
    context: ServerContext,
    clients: list[Client],
    requests: list[Request],
    *,
    cancels: bool,
    shared_id: int | None = None,
    in_turn: bool = False,
    must_echo: bool = False,
) -> Crosstalk | None:
    """Each client sends one request. With `cancels`, the last client cancels its own."""
    markers: dict[Call, str] = {}
    for client, request, marker in zip(clients, requests, _markers, strict=False):
        call = client.begin(replace(_marked(context, request, marker), envelope={"id": shared_id} if shared_id else {}))
        markers[call] = marker
        if in_turn:
            await wait_for(client, call)
            if must_echo and marker.encode() in call.sent and marker not in json.dumps(call.result):
                return Crosstalk(f"{call.label} does not repeat its own argument, so a marker proves nothing", [call])
    open_calls = list(zip(clients, markers, strict=False))
    if cancels:
        client, call = open_calls.pop()
        await client.cancel(call)

    with anyio.CancelScope() as waiting:

        async def wait(client: Client, call: Call) -> None:
            if _answer_of_another(await wait_for(client, call), markers):
                waiting.cancel()  # that other request will get none

        await concurrently([partial(wait, *each) for each in open_calls])
    for client, call in open_calls:
        if not call.reply:
            client.channel.end(call, End.ABANDONED)
    return _miss([call for _, call in open_calls], markers)


def _miss(calls: list[Call], markers: dict[Call, str]) -> Crosstalk | None:
    for call in calls:
        if other := _answer_of_another(call, markers):
            by_marker = other.method == call.method
            return Crosstalk(
                f"{call.label} got the answer to another client's {other.label}", [other, call], by_marker=by_marker
            )
    if throttled := next((call for call in calls if call.disregarded), None):
        raise NotTestableError(f"{throttled.label}: {throttled.disregarded}")
    for call in (call for call in calls if call.result is None):
        others = [other for other in markers if other is not call]
        is_refusal = call.refused or call.end is not End.ABANDONED
        return Crosstalk(f"{call.label} got {call.outcome}", [*others, call], is_refusal)
    return None


def _answer_of_another(call: Call, markers: dict[Call, str]) -> Call | None:
    if (result := call.result) is None or call.asks:
        return None
    text, has_own_form = json.dumps(result), _RESULT_KEYS.get(call.method) in result
    for other, marker in markers.items():
        has_other_form = other.method != call.method and _RESULT_KEYS.get(other.method) in result
        if (has_other_form and not has_own_form) or (marker in text and markers[call] not in text):
            return other
    return None


def _marked(context: ServerContext, request: Request, marker: str) -> Request:
    """With the marker in the first argument that takes any text. The user's own arguments are left alone."""
    name, arguments = dig(request.params, "name"), as_object(dig(request.params, "arguments"))
    schema = dig(context.profile.tools, str(name), "inputSchema") if request.method == "tools/call" else {}
    if name in context.settings.samples:
        return request
    for key, value in arguments.items():
        if isinstance(value, str) and violations(schema, arguments | {key: marker}, context.revision) == []:
            return replace(request, params=request.params | {"arguments": arguments | {key: marker}})
    return request


@check("isolation/own-messages")
async def own_messages(context: ServerContext, cases: Cases) -> None:
    """The progress, logs and questions of a request reach only its own client."""
    # A server that mixes up its clients is likely to send these on the GET stream.
    calls = reversed(await repeatable(context))
    by_kind = {message.method: call for call in calls for message in call.received + on_get_stream_during(call)}
    kinds = (PROGRESS, LOG, *_QUESTIONS)
    if not (requests := [request_like(call) for call in dict.fromkeys(filter(None, map(by_kind.get, kinds)))]):
        raise NotApplicableError("nothing that was tried sends progress, logs or questions")
    async with other_clients.clients(context.pool, 3) as clients, cases.case() as case:
        # The last to connect sends nothing, since a server that remembers only one client remembers the latest.
        markers, works = dict(zip(clients, _markers, strict=False)), []
        for client, (number, request) in itertools.product(clients[:-1], enumerate(requests)):
            meta = {"progressToken": f"{markers[client]}-{number}"}
            if client.stateless:
                meta["logLevel"] = "debug"
            works.append(partial(send_once, client, replace(_marked(context, request, markers[client]), meta=meta)))
        await concurrently([*works])
        await concurrently([partial(send_once, client, Request(context.probe_method)) for client in clients])
        case.judged = True
        for client in clients:
            foreign = [marker.encode() for owner, marker in markers.items() if owner is not client]
            for message in client.connection.from_server:
                is_foreign = any(marker in message.raw for marker in foreign)
                if message.method and (is_foreign or (client is clients[-1] and message.method in _QUESTIONS)):
                    case.calls += filter(None, [message.call])
                    # No clause says whom a log or a question is for.
                    outcome = Outcome.FAILED if message.method == PROGRESS else Outcome.WARNED
                    case.require(False, f"{message.method} of one client's request reached another", outcome=outcome)
