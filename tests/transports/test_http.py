import json
from contextlib import asynccontextmanager

import anyio
import pytest

from mcp_conformance.errors import SetupError
from mcp_conformance.transports.backoff import Backoff
from mcp_conformance.transports.channel import Outgoing, Shared
from mcp_conformance.transports.http import HttpServer, StreamableHttp
from mcp_conformance.transports.sse import HttpWithSse
from mcp_conformance.wire import decoding
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import End
from tests.planted.harness import Response, serve

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
PONG = b'data: {"jsonrpc":"2.0","id":1,"result":{}}\n\n'


def stream(*chunks):
    response = Response(200, {"content-type": "text/event-stream"})
    response.events = (chunk for chunk in chunks)
    return response


async def skip(seconds):
    pass


@asynccontextmanager
async def channel_to(kind, responses, revision="2025-11-25"):
    """A channel to a server that gives these responses in turn."""
    script = iter(responses)
    with serve(lambda server: server.on_http_request()(lambda: next(script)), "http", speaks=(revision,)) as url:
        async with anyio.create_task_group() as tasks:
            recording = Recording()
            connection = recording.open("http" if kind is StreamableHttp else "sse", revision)
            channel = kind(connection, Shared(recording, tasks), url, HttpServer(Backoff(30, 1, skip), skip))
            yield channel
            await channel.close()


def ping(*responses, revision="2025-11-25", repeatable=True):
    """The calls that one request leads to."""

    async def run():
        async with channel_to(StreamableHttp, responses, revision) as channel:
            call = channel.send(Outgoing(json.dumps(PING).encode(), "POST", channel.url, repeatable=repeatable))
            await channel.until(lambda: call.end, 30)
        return channel.connection.calls

    return anyio.run(run)


def connect(*responses):
    """The URL for messages, or why there is none."""

    async def run():
        async with channel_to(HttpWithSse, responses) as channel:
            try:
                await channel.connect({}, 30)
            except SetupError as error:
                return str(error)
        return channel.url

    return anyio.run(run)


def test_a_stream_is_resumed_after_its_last_whole_event_as_often_as_it_breaks():
    request, *resumptions = ping(stream(b'id: a\ndata:\n\nid: b\ndata: {"json'), stream(b"id: c\n\n"), stream(PONG))
    assert request.result == {}
    assert [each.http.sent_headers["Last-Event-ID"] for each in resumptions] == ["a", "c"]
    assert request.connection.from_server == [request.reply]


@pytest.mark.parametrize(
    ("events", "revision"), [(b"id: a\n\n", "2026-07-28"), (b"id: a\n\nid\n\n", "2025-11-25"), (b":\n", "2025-11-25")]
)
def test_a_stream_is_not_resumed_without_a_session_era_and_an_id(events, revision):
    [request] = ping(stream(events), revision=revision)
    assert (request.reply, request.end) == (None, End.COMPLETE)


def test_a_refused_resumption_is_not_tried_again():
    request, resumption = ping(stream(b"id: a\n\n"), Response(405))
    assert (request.reply, resumption.http.status) == (None, 405)


def test_the_size_limit_is_for_one_event_and_not_for_the_stream(monkeypatch):
    monkeypatch.setattr(decoding, "MAX_MESSAGE_BYTES", 100)
    assert ping(stream(*[b"event: ping\ndata: hello\n\n"] * 50, PONG))[0].result == {}
    assert ping(stream(b"data: " + b"x" * 200))[0].end is End.LIMIT


@pytest.mark.parametrize("status", [429, 503])
def test_an_overloaded_server_is_asked_again_unless_the_call_may_write(status):
    assert ping(Response(status), Response(status), stream(PONG))[0].result == {}
    [call] = ping(Response(status), stream(PONG), repeatable=False)
    assert (call.status, "may write" in call.disregarded) == (status, True)


def test_a_pause_longer_than_the_budget_is_not_waited_for():
    [call] = ping(Response(429, {"retry-after": "3600"}), stream(PONG))
    assert "3,600 s" in call.disregarded


def test_a_relative_endpoint_is_resolved_against_where_the_stream_was_found():
    moved = Response(307, {"location": "/v2/sse"})
    assert connect(moved, stream(b"event: endpoint\ndata: messages?s=1\n\n")).endswith("/v2/messages?s=1")


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        (b"event: endpoint\ndata: http://elsewhere.invalid/messages\n\n", "another origin"),
        (b"event: endpoint\ndata: /mess", "no endpoint event"),
        (b"data: /messages\n\n", "no endpoint event"),
    ],
)
def test_an_unusable_endpoint_is_explained(events, cause):
    assert cause in connect(stream(events))
