"""Whether the server answered, stayed up, and kept within the suite's limits."""

from collections.abc import Iterator

from mcp_conformance.client.endpoint import output_of
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.rule import Offence, rule
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.rules.wire import NO_STREAM, hung_up
from mcp_conformance.transports.channel import LISTEN
from mcp_conformance.transports.record import End, Exchange, Transcript


def owed_an_answer(traffic: Traffic) -> list[Exchange]:
    requests = [sent for sent in traffic.exchanges if sent.is_request and sent.method != LISTEN]
    return [sent for sent in requests if sent.lawful and sent.owed]


def still_connected(traffic: Traffic) -> list[Exchange]:
    closed = hung_up(traffic)
    return [sent for sent in owed_an_answer(traffic) if sent not in closed]


def streamed_answers(traffic: Traffic) -> list[tuple[Exchange, bool]]:
    """Each request that got a stream, and whether the server hung up on it."""
    closed = hung_up(traffic)
    return [(sent, sent in closed) for sent in owed_an_answer(traffic) if sent.http and sent.http.streamed]


@rule(
    "errors/requests-answered",
    "Every request gets a response",
    checks=("jsonrpc.response-required", "http.endpoint"),
    over=still_connected,
)
def requests_answered(exchange: Exchange, traffic: Traffic) -> Iterator[str]:
    # HTTP may refuse a request before JSON-RPC sees it, and a session may end at any time.
    refused = exchange.http and exchange.http.status in (401, 403, 404)
    if not exchange.reply and exchange.end in (End.COMPLETE, End.TIMEOUT, End.DIED) and not refused:
        yield f"got {exchange.outcome}" + (output_of(exchange.transcript) if exchange.end is End.DIED else "")


@rule(
    "http/stream-has-response",
    "A request's stream is not closed for good before its response",
    checks="http.stream-has-response",
    over=streamed_answers,
    absent=NO_STREAM,
)
def stream_has_response(answer: tuple[Exchange, bool], traffic: Traffic) -> Iterator[Offence]:
    request, closed = answer
    if closed:
        yield Offence("its stream ended without the response", request)


@rule(
    "errors/survives-bad-input",
    "The server keeps serving after bad input",
    checks="jsonrpc.survives-bad-input",
    over=lambda traffic: [sent for sent in traffic.exchanges if not sent.lawful or sent.fatal],
)
def survives_bad_input(exchange: Exchange, traffic: Traffic) -> Iterator[str]:
    if exchange.fatal:
        yield exchange.fatal if exchange.lawful else f"after a flaw in it, {exchange.fatal}"
    elif exchange.http and exchange.http.status == 500 and not exchange.reply:
        yield "got HTTP 500, as from an exception that nothing caught"


@rule(
    "messages/within-limits",
    "The server stays within the suite's limits",
    checks=(),
    over=lambda traffic: traffic.lane.transcripts,
    outcome=Outcome.ERROR,
)
def within_limits(transcript: Transcript, traffic: Traffic) -> Iterator[str]:
    if transcript.overflow:
        yield f"the suite stopped reading, because {transcript.overflow}"
    elif (reason := traffic.lane.endpoint.patience.gave_up) and transcript is traffic.lane.transcripts[0]:
        yield f"the suite left checks untested, because {reason}"
