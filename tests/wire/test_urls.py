"""The rule for links is a pure function: these tests open no connection and look up no name."""

import pytest

from mcp_conformance.wire.urls import why_not_followed

REMOTE, LOCAL = "https://mcp.example.com/mcp", "http://127.0.0.1:8000/mcp"
NAME = "https://auth.example.com/metadata"
PUBLIC = ["93.184.215.14", "2606:2800:21f:cb07::1"]
NOT_PUBLIC = [
    *("10.0.0.1", "172.16.0.1", "192.168.1.1", "127.0.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
    *("::1", "::", "fe80::1", "fd00::1", "ff02::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
]


def url_of(address):
    return f"https://[{address}]/" if ":" in address else f"https://{address}/"


def test_a_remote_server_may_link_to_public_https():
    assert why_not_followed(REMOTE, NAME) == why_not_followed(REMOTE, NAME, PUBLIC) == ""
    assert [why_not_followed(REMOTE, url_of(address)) for address in PUBLIC] == ["", ""]


@pytest.mark.parametrize("on_request", [False, True])
@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_a_remote_server_may_not_link_to_another_address_by_number_or_by_name(address, on_request):
    assert "public HTTPS" in why_not_followed(REMOTE, url_of(address), on_request=on_request)
    assert "public HTTPS" in why_not_followed(REMOTE, NAME, [*PUBLIC, address], on_request=on_request)


@pytest.mark.parametrize("link", ["http://auth.example.com/", "http://mcp.example.com/", "https://a.LOCALHOST./"])
def test_a_remote_server_may_not_link_to_plain_http_or_a_loopback_name(link):
    assert "public HTTPS" in why_not_followed(REMOTE, link)


def test_the_endpoints_own_origin_is_always_allowed():
    assert why_not_followed("http://10.0.0.1:81/mcp", "http://10.0.0.1:81/.well-known/x") == ""
    assert why_not_followed("http://10.0.0.1:81/mcp", "http://10.0.0.1:82/.well-known/x")


@pytest.mark.parametrize("link", ["http://localhost:9/", "http://[::1]:9/", "https://127.0.0.2/"])
def test_a_loopback_server_may_link_to_loopback(link):
    assert why_not_followed(LOCAL, link, ["127.0.0.1", "::1"]) == ""


@pytest.mark.parametrize(
    ("link", "resolved"), [(NAME, []), (NAME, PUBLIC), ("http://10.0.0.1/", []), ("http://a.localhost/", PUBLIC)]
)
def test_a_loopback_server_links_elsewhere_only_on_request(link, resolved):
    assert "--mcp-follow-links" in why_not_followed(LOCAL, link, resolved)
    assert why_not_followed(LOCAL, link, resolved, on_request=True) == ""


def test_a_link_local_address_is_refused_even_on_request():
    assert "link-local" in why_not_followed(LOCAL, NAME, ["169.254.0.1"], on_request=True)


@pytest.mark.parametrize("endpoint", [REMOTE, LOCAL])
@pytest.mark.parametrize(
    "link",
    ["", "/x", "file:///x", "https://", "https://a@b.test/", "https://a.test\\@b/", "https://a.test:x/", "https://[/"],
)
def test_what_is_no_plain_url_is_refused(endpoint, link):
    assert "not a plain" in why_not_followed(endpoint, link, on_request=True)
