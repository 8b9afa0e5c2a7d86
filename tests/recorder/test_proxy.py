"""`record --port N URL` passes on what is sent, and nothing that the server could no longer refuse."""

import gzip
import os
import socket
import ssl
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import psutil
import pytest
import trustme

from mcp_conformance.wire import recorded
from mcp_conformance.wire.records import End
from tests.recorder.relaying import COMMAND, proxy

PING = b'{"jsonrpc":"2.0","id":1,"method":"ping"}'
PONG = b'{"jsonrpc":"2.0","id":1,"result":{}}'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "traffic.jsonl"


@pytest.fixture
def server():
    """A listening socket, whose side of each exchange the test plays."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        yield listener


def address_of(server):
    return b"127.0.0.1:%d" % server.getsockname()[1]


@contextmanager
def connected(url):
    with socket.create_connection(("127.0.0.1", urlsplit(url).port), 30) as client:
        yield client


def post(host=b"localhost:1", extra=b"", target=b"/mcp"):
    return b"POST %s HTTP/1.1\r\nhOst: %s\r\n%sContent-Length: %d\r\n\r\n%s" % (target, host, extra, len(PING), PING)


def receive(connection, expected):
    data = b""
    while len(data) < len(expected) and (chunk := connection.recv(65536)):
        data += chunk
    assert data == expected


def passes(sender, receiver, sent, arriving=None):
    sender.sendall(sent)
    receive(receiver, arriving or sent)


def test_only_the_servers_name_changes_and_streams_pass_as_they_come(file, server):
    upstream_name, extra = address_of(server), b"Origin: https://page.invalid\r\nAuthorization: Bearer opensesame\r\n"
    with proxy(file, f"http://{upstream_name.decode()}/mcp") as url, connected(url) as client:
        client.sendall(post(extra=extra))
        with server.accept()[0] as upstream:
            receive(upstream, post(upstream_name, extra))
            moved = b"HTTP/1.1 307 Moved\r\nLocation: http://%s/mcp/\r\nContent-Length: 0\r\n\r\n"
            passes(upstream, client, moved % upstream_name, moved % b"localhost:1")

            chunked = (
                b"POST /mcp/ HTTP/1.1\r\nHost: %s\r\nTransfer-Encoding: chunked\r\n\r\n28\r\n" + PING + b"\r\n0\r\n\r\n"
            )
            passes(client, upstream, chunked % b"127.0.0.1", chunked % upstream_name)
            packed = gzip.compress(PONG)
            head = b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\nContent-Length: %d\r\n\r\n" % len(packed)
            passes(upstream, client, head + packed)

            passes(client, upstream, post(), post(upstream_name))
            passes(upstream, client, b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
            passes(upstream, client, b": echoed opense")
            passes(upstream, client, b"same\n\n")
            client.close()
            assert upstream.recv(1) == b""  # which is how a client cancels

    assert b"opense" not in file.read_bytes()
    other, conversation = recorded.read(file)[0].recording.connections
    assert [call.status for call in other.calls] == [307]
    assert [(call.sent, call.result) for call in conversation.calls] == [(PING, {}), (PING, None)]
    assert conversation.calls[1].end in (None, End.ABANDONED)


def test_it_listens_on_loopback_and_refuses_other_hosts_itself(file, server):
    with proxy(file, f"http://{address_of(server).decode()}/mcp") as url:
        port = urlsplit(url).port
        listening = {each.laddr.ip for each in psutil.net_connections() if each.laddr.port == port}
        assert listening == {"127.0.0.1"}
        for request, status in [
            (post(b"rebound.invalid:%d" % port), b"403"),
            (post(b"localhost.rebound.invalid"), b"403"),
            (post(target=b"http://rebound.invalid/mcp"), b"403"),
            (post(extra=b"Host: rebound.invalid\r\n"), b"400"),
            (b"GET /mcp HTTP/1.0\r\n\r\n", b"403"),
            (b"not http\r\n\r\n", b"400"),
        ]:
            with connected(url) as client:
                client.sendall(request)
                assert client.recv(12) == b"HTTP/1.1 " + status
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

        server.close()
        with connected(url) as client:
            client.sendall(post())
            assert client.recv(12) == b"HTTP/1.1 502"
    assert recorded.read(file)[0].recording.connections[0].calls[0].end is End.UNREACHABLE


def test_a_server_behind_tls(file, server, tmp_path):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    environment = os.environ | {"SSL_CERT_FILE": str(tmp_path / "ca.pem")}
    with proxy(file, f"https://{address_of(server).decode()}/mcp", env=environment) as url, connected(url) as client:
        client.sendall(post(extra=b"Accept-Encoding: br, gzip\r\n"))
        with context.wrap_socket(server.accept()[0], server_side=True) as upstream:
            receive(upstream, post(address_of(server), b"Accept-Encoding: gzip\r\n"))
            passes(upstream, client, b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(PONG), PONG))
    assert recorded.read(file)[0].recording.connections[0].calls[0].result == {}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "-- COMMAND"),
        (["http://127.0.0.1:{port}/mcp"], "--port N URL"),
        (["--port={port}", "http://127.0.0.1:{port}/mcp"], "another --port"),
        (["--port={port}", "http://server.invalid/mcp"], "cannot listen on port"),
        (["--port=0", "http://:x/"], "not valid"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_file(file, server, arguments, cause):
    arguments = [word.format(port=server.getsockname()[1]) for word in arguments]
    done = subprocess.run([*COMMAND, "record", "-o", file, *arguments], capture_output=True, text=True)
    assert (done.returncode, file.exists()) == (2, False)
    assert cause in done.stderr
