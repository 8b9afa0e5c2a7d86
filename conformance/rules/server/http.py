"""Streamable HTTP: statuses, content types, and the form of streams."""

from collections.abc import Callable, Iterator

from mcp_conformance.jsondata import brief, dig
from mcp_conformance.rules.rule import rule
from mcp_conformance.rules.server.transactions import (
    NO_STREAM,
    HttpTransaction,
    event_format_flaws,
    event_type_flaws,
    progress_token,
    request_streams,
    streams,
    transactions,
)
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.wire.events import EVENT_STREAM
from mcp_conformance.wire.records import End


def foreign_refusals(traffic: Traffic) -> list[HttpTransaction]:
    """Leaves out those that may have been refused for their Host, their verb or their credentials."""
    return [
        transaction
        for transaction in transactions(traffic)
        if ".invalid" in (transaction.sent_header("origin") or "") and not transaction.sent_header("host")
        if transaction.call.result is None and transaction.http.status != 401
        if transaction.call.is_request or transaction.http.status not in (*range(200, 300), 404, 405)
        if not transaction.http.streamed or transaction.call.error
    ]


@rule(
    "http/origin-status",
    "A refused Origin gets status 403",
    checks="http.origin-status",
    over=foreign_refusals,
    absent="the server refused no Origin",
    implied_by=("http/origin",),
)
def origin_status(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if transaction.http.status != 403:
        yield f"a foreign Origin got HTTP {transaction.http.status}"


def answered(traffic: Traffic) -> list[HttpTransaction]:
    # The body of an HTTP-level refusal can be of any type.
    return [
        transaction
        for transaction in transactions(traffic)
        if transaction.call.is_request
        and transaction.call.received
        and (transaction.http.succeeded or transaction.call.valid)
    ]


@rule(
    "http/content-type",
    "A request is answered as JSON or as an event stream",
    checks="http.content-type",
    over=answered,
)
def content_type(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    actual = EVENT_STREAM if transaction.http.streamed else "application/json"
    if transaction.call.reply and transaction.http.media_type != actual:
        yield f"the body is {actual}, but its Content-Type is {brief(transaction.http.media_type or None)}"


@rule(
    "http/result-status",
    "A result comes under a success status whose body clients read",
    checks="http.success-status",
    over=lambda traffic: [
        transaction
        for transaction in transactions(traffic)
        if transaction.call.is_request and transaction.call.result is not None
    ],
    implied_by=("sessions/get-no-responses",),
)
def result_status(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if not transaction.http.succeeded or transaction.http.status == 202:
        yield f"a result came with HTTP {transaction.http.status}"


def one_way_posts(traffic: Traffic) -> list[HttpTransaction]:
    posts = [HttpTransaction(sent, sent.http) for sent in traffic.calls if sent.http and sent.sent and sent.valid]
    return [
        transaction
        for transaction in posts
        if not transaction.holds_request and (transaction.http.status or transaction.call.end is End.TIMEOUT)
    ]


@rule(
    "http/accepted-status",
    "A notification or response gets 202 and no body, or an error status",
    checks=("http.notification-accepted", "http.response-accepted", "http.refusal-status"),
    over=one_way_posts,
)
def accepted_status(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if transaction.http.status < 400 and (transaction.http.status != 202 or transaction.http.body):
        yield f"got {transaction.call.outcome}" + (" and a body" if transaction.http.body else "")


def error_status_rule(
    name: str, cause: str, code: int, status: int, applies: Callable[[HttpTransaction, Traffic], bool]
) -> None:
    def refusals(traffic: Traffic) -> list[HttpTransaction]:
        coded = [transaction for transaction in transactions(traffic) if dig(transaction.call.error, "code") == code]
        return [transaction for transaction in coded if transaction.call.is_request and applies(transaction, traffic)]

    @rule(
        f"http/{name}-status",
        f"The error for {cause} comes under status {status}",
        checks=f"http.{name}-status",
        over=refusals,
        absent=f"no request was refused for {cause}",
    )
    def has_status(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
        if transaction.http.status != status:
            yield f"got {transaction.call.outcome}"


def is_unknown_method(transaction: HttpTransaction, traffic: Traffic) -> bool:
    # Some servers use this code for an unknown tool, too.
    return (
        transaction.call.valid
        and transaction.call.method != "tools/call"
        and not traffic.results(transaction.call.method)
    )


def lacks_meta(transaction: HttpTransaction, traffic: Traffic) -> bool:
    lacking = None in (transaction.call.meta("protocolVersion"), transaction.call.meta("clientCapabilities"))
    return lacking and transaction.sent_header("mcp-protocol-version") == traffic.revision


error_status_rule("unknown-method", "an unknown method", -32601, 404, is_unknown_method)
error_status_rule("missing-meta", "a missing _meta field", -32602, 400, lacks_meta)
error_status_rule("missing-capability", "a missing client capability", -32021, 400, lambda transaction, traffic: True)
error_status_rule("unsupported-version", "an unsupported version", -32022, 400, lambda transaction, traffic: True)


@rule(
    "http/no-session-id",
    "No session id comes with the answer to a stateless request",
    checks="http.session-id-ignored",
    over=lambda traffic: [
        transaction
        for transaction in transactions(traffic)
        if transaction.call.result and transaction.call.meta("protocolVersion") == traffic.revision
        if transaction.sent_header("mcp-protocol-version") == traffic.revision
    ],
)
def no_session_id(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if "mcp-session-id" in transaction.http.headers:
        yield "the response has an Mcp-Session-Id header"


@rule(
    "http/event-format",
    "Events are complete and well formed",
    checks="http.event-format",
    over=streams,
    absent=NO_STREAM,
)
def event_format(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    yield from event_format_flaws(transaction, transaction.call.received)


@rule(
    "http/event-type",
    "Messages travel in events of type message",
    checks="http.event-type",
    over=streams,
    absent=NO_STREAM,
)
def event_type(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    yield from event_type_flaws(transaction)


@rule(
    "http/stream-ends",
    "A request's stream ends after its response",
    checks="http.stream-ends",
    # Not resumed ones: whether those end can depend on a race between the response and the resumption.
    over=request_streams,
    absent=NO_STREAM,
    implied_by=("sessions/get-no-responses", "progress/stops"),
)
def stream_ends(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    request = transaction.call
    late = [message for message in transaction.call.received if request.reply and message.order > request.reply.order]
    if transaction.http.lingered:
        yield "the stream stayed open after the response"
    elif method := next((message.method for message in late if message.method), None):
        yield f"the stream went on after the response, with {brief(method)}"


@rule(
    "http/stream-related",
    "A request's stream carries nothing that belongs to another request",
    checks="http.stream-related",
    over=request_streams,
    absent=NO_STREAM,
    implied_by=("sessions/no-broadcast",),
)
def stream_related(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    call = transaction.call
    for message in call.received:
        if message.answers and message.answers is not call:
            yield "its stream carried the response to another request"
    strange = [token for token in map(progress_token, call.received) if token not in (None, call.progress_token)]
    # A token that no request gave is for the checks of progress to report.
    if any(token == other.progress_token for token in set(strange) for other in traffic.calls):
        yield "its stream carried the progress of another request"


@rule(
    "http/no-buffering",
    "An event stream comes with X-Accel-Buffering: no",
    checks="http.no-buffering",
    # A proxy that obeys this header also removes it.
    over=lambda traffic: request_streams(traffic) if traffic.profile.local else [],
    absent=f"{NO_STREAM}, or a proxy may stand in front of it",
)
def no_buffering(transaction: HttpTransaction, traffic: Traffic) -> Iterator[str]:
    if transaction.http.headers.get("x-accel-buffering", "").lower() != "no":
        yield "the stream came without X-Accel-Buffering: no"
