"""HTTP itself, against servers that send scripted bytes."""

import asyncio
import gzip
import os
import ssl
import zlib
from types import SimpleNamespace

import anyio
import pytest
import trustme

from mcp_conformance.transports.web import HttpClient, WebError, proxy_for
from mcp_conformance.wire.records import End

OK = b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi"


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def get(script, *, times=1, url="http://{place}/mcp", headers=None, repeatable=True, on_listen=lambda place: None):
    """The last response, and each request's head by connection. `script` has the replies of each connection."""
    connections, heads = iter(script), []

    async def answer(reader, writer):
        heads.append(mine := [])
        for reply in next(connections):
            if isinstance(reply, ssl.SSLContext):
                await writer.start_tls(reply)
                continue
            mine.append((await reader.readuntil(b"\r\n\r\n")).decode("latin-1"))
            writer.write(reply)
        writer.close()

    async def run():
        client = HttpClient()
        async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
            on_listen(place := f"127.0.0.1:{server.sockets[0].getsockname()[1]}")
            try:
                for _ in range(times):
                    request = client.request("GET", url.format(place=place), headers or {}, b"", repeatable=repeatable)
                    async with request as response:
                        body = b"".join([chunk async for chunk in response.chunks])
            finally:
                await client.close_idle()
        return SimpleNamespace(status=response.status, headers=response.headers, body=body)

    return anyio.run(run), heads


def coded(coding, body):
    return b"HTTP/1.1 200 OK\r\nContent-Encoding: %b\r\nContent-Length: %d\r\n\r\n%b" % (coding, len(body), body)


@pytest.mark.parametrize(
    "reply",
    [
        OK,
        b"HTTP/1.1 103 Early Hints\r\n\r\n" + OK,
        b"HTTP/1.0 200 OK\r\n\r\nhi",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\nh\r\n1\r\ni\r\n0\r\nTrailer: x\r\n\r\n",
        coded(b"gzip", gzip.compress(b"hi", mtime=0)),
        coded(b"deflate", zlib.compress(b"hi")),
    ],
)
def test_each_form_of_response_gives_its_body(reply):
    http, _ = get([[reply]])
    assert (http.status, http.body) == (200, b"hi")


@pytest.mark.parametrize("reply", [b"", b"SSH-2.0\r\n\r\n", OK[:-1], coded(b"gzip", b"hi there"), coded(b"br", b"hi")])
def test_a_broken_response_is_a_broken_connection(reply):
    with pytest.raises(WebError) as raised:
        get([[reply]])
    assert raised.value.end is End.DIED


def test_repeated_headers_are_joined_and_named_in_lower_case():
    http, _ = get([[b"HTTP/1.1 204 No Content\r\nX-A: 1\r\nx-a: caf\xe9\r\n\r\n"]])
    assert http.headers == {"x-a": "1, café"}


def test_the_target_is_escaped_once_and_a_given_host_replaces_ours():
    _, [[head]] = get([[OK]], url="http://{place}/é%2F?a=b c", headers={"host": "shop.invalid"})
    assert head == "GET /%C3%A9%2F?a=b%20c HTTP/1.1\r\nhost: shop.invalid\r\n\r\n"


def test_a_header_cannot_smuggle_another():
    with pytest.raises(WebError, match="cannot carry"):
        get([[]], headers={"X-A": "1\r\nX-B: 2"})


def test_a_socket_is_used_again():
    assert list(map(len, get([[OK, OK]], times=2)[1])) == [2]


@pytest.mark.parametrize("ending", [[], [b""], [b"HTTP/1.1 408 Timeout\r\nConnection: close\r\n\r\n"]])
def test_a_socket_that_the_server_has_ended_is_replaced(ending):
    http, heads = get([[OK, *ending], [OK]], times=2)
    assert (http.status, len(heads)) == (200, 2)


def test_a_request_that_may_write_never_risks_an_idle_socket():
    assert list(map(len, get([[OK], [OK]], times=2, repeatable=False)[1])) == [1, 1]


def test_a_cookie_comes_back_beside_the_users_own():
    sets = b"HTTP/1.1 204 No Content\r\nSet-Cookie: route=b\r\n\r\n"
    _, [[_, second]] = get([[sets, OK]], times=2, headers={"Cookie": "mine=1"})
    assert "Cookie: mine=1; route=b" in second


@pytest.mark.parametrize(("entry", "host"), [("10.0.0.0/8", "10.1.2.3"), ("fd00::1", "[fd00::1]"), (".corp", "a.corp")])
def test_no_proxy_takes_ranges_addresses_and_domains(monkeypatch, entry, host):
    monkeypatch.setenv("HTTP_PROXY", "proxy.invalid:3128")
    assert proxy_for(f"http://{host}/mcp") == "http://proxy.invalid:3128"
    monkeypatch.setenv("NO_PROXY", f"other, {entry}")
    assert proxy_for(f"http://{host}/mcp") is None


def test_https_goes_through_a_tunnel_that_alone_gets_the_proxys_credentials(monkeypatch, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("shop.invalid").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    http, [[tunnel, request]] = get(
        [[b"HTTP/1.1 200 OK\r\n\r\n", context, OK]],
        url="https://shop.invalid/mcp",
        headers={"Authorization": "Bearer secret"},
        on_listen=lambda place: monkeypatch.setenv("HTTPS_PROXY", f"http://me:p%40ss@{place}"),
    )
    assert http.body == b"hi"
    assert set(tunnel.split("\r\n")) >= {
        "CONNECT shop.invalid:443 HTTP/1.1",
        "Host: shop.invalid:443",
        "Proxy-Authorization: Basic bWU6cEBzcw==",
    }
    assert "secret" not in tunnel
    assert request == "GET /mcp HTTP/1.1\r\nHost: shop.invalid\r\nAuthorization: Bearer secret\r\n\r\n"


@pytest.mark.parametrize(("proxy", "cause"), [("http://{}", "refused the connection"), ("socks5://{}", "not an http")])
def test_an_unusable_proxy_is_explained(monkeypatch, proxy, cause):
    with pytest.raises(WebError, match=cause):
        get(
            [[b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n"]],
            url="https://shop.invalid/mcp",
            on_listen=lambda place: monkeypatch.setenv("HTTPS_PROXY", proxy.format(place)),
        )
