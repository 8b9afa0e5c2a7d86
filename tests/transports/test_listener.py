import anyio
import psutil
import pytest

from mcp_conformance.transports import listener
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import End


def talk(request, handler):
    """Sends bytes, and reads until the server closes the connection."""
    malformed = []

    async def run():
        server = listener.listen(handler, malformed=malformed.append)
        async with server as port, await anyio.connect_tcp(listener.HOST, port) as socket:
            await socket.send(request)
            return b"".join([chunk async for chunk in socket])

    return anyio.run(run), malformed


async def echo(exchange):
    await exchange.respond(
        200, {"X-Seen": f"{exchange.path} {exchange.query} {exchange.headers.get('x')}"}, exchange.body
    )


def test_it_listens_on_loopback_only():
    async def addresses():
        async with listener.listen(echo) as port:
            return [each.laddr.ip for each in psutil.Process().net_connections() if each.laddr.port == port]

    assert anyio.run(addresses) == ["127.0.0.1"]


def test_a_connection_serves_several_requests():
    first = b"POST /a?b HTTP/1.1\r\nHost: h\r\nX: 1\r\nx: 2\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhi\r\n0\r\n\r\n"
    response, _ = talk(first + b"GET /c HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n", echo)
    assert response.count(b"200 OK") == 2
    assert b"X-Seen: /a b 1, 2\r\nContent-Length: 2\r\n\r\nhi" in response


@pytest.mark.parametrize(
    "request_",
    [
        b"not HTTP\r\n\r\n",
        b"GET [a HTTP/1.1\r\nHost: h\r\n\r\n",
        b"POST / HTTP/1.1\r\nHost: h\r\nContent-Length: 9\r\n\r\n123456789",
    ],
)
def test_a_malformed_or_large_request_gets_400(request_, monkeypatch):
    monkeypatch.setattr(listener, "MAX_MESSAGE_BYTES", 8)
    response, malformed = talk(request_, echo)
    assert response.startswith(b"HTTP/1.1 400")
    assert len(malformed) == 1


def test_a_request_may_name_the_whole_url():
    response, _ = talk(b"GET http://h:1/a?b HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n", echo)
    assert b"X-Seen: /a b" in response


def test_connections_past_the_limit_are_closed(monkeypatch):
    monkeypatch.setattr(listener, "MAX_CONNECTIONS", 1)

    async def second_connection():
        async with listener.listen(echo) as port, await anyio.connect_tcp(listener.HOST, port) as first:
            with anyio.fail_after(30):
                await first.send(b"GET / HTTP/1.1\r\nHost: h\r\n\r\n")
                await first.receive()
                async with await anyio.connect_tcp(listener.HOST, port) as second:
                    return [chunk async for chunk in second]

    assert anyio.run(second_connection) == []


def test_a_handler_learns_that_the_client_has_gone():
    async def leave():
        noticed = anyio.Event()

        async def wait(exchange):
            await exchange.wait_gone()
            noticed.set()

        async with listener.listen(wait) as port:
            async with await anyio.connect_tcp(listener.HOST, port) as socket:
                await socket.send(b"GET / HTTP/1.1\r\nHost: h\r\n\r\n")
            with anyio.move_on_after(30):
                await noticed.wait()
        return noticed.is_set()

    assert anyio.run(leave)


def test_a_stream_is_recorded_as_it_is_written():
    recording = Recording()
    connection = recording.open("http")

    async def stream(exchange):
        exchange.record(recording, connection.number, "http://h")
        await exchange.start(200, {"Content-Type": "text/event-stream"})
        await exchange.write(b'data: {"jsonrpc": "2.0", "method": "notifications/a"}\n\n')
        await exchange.abort()

    talk(b"GET /mcp HTTP/1.1\r\nHost: h\r\n\r\n", stream)
    [call] = connection.calls
    assert (call.http.url, call.received[0].method, call.end) == ("http://h/mcp", "notifications/a", End.DIED)
