"""A remote server has an Origin policy of its own, and may stand behind a gateway."""

import pytest

from tests.judging import judge, target_for
from tests.planted.harness import Response, serve


@pytest.fixture(autouse=True)
def remote(monkeypatch):
    for module in ("servers.driver.endpoint", "wire.profile"):
        monkeypatch.setattr(f"mcp_conformance.{module}.is_loopback", lambda url: False)


def outcomes(plant, *checks):
    with serve(plant, "http", speaks=("2026-07-28",)) as url:
        return [each.outcome for each in judge(target_for(url), checks, traffic_sources=[])]


def ignoring_origin(when):
    def plant(server):
        @server.on_http_request()
        def _(http):
            if when(http):
                http.headers.pop("origin", None)

    return plant


def test_serving_every_origin_is_neither_failed_nor_passed():
    plant = ignoring_origin(lambda http: True)
    assert outcomes(plant, "http/origin", "http/origin-lookalikes") == ["untested", "untested"]


def test_an_origin_that_is_refused_once_must_be_refused_everywhere():
    assert outcomes(ignoring_origin(lambda http: b"tools/list" in http.body), "http/origin") == ["failed"]


def test_a_gateway_may_refuse_a_header_with_a_bare_status():
    def gateway(server):
        @server.on_http_request()
        def _(http):
            return None if "mcp-method" in http.headers else Response(400)

    assert outcomes(gateway, "headers/method-required", "headers/mismatch-error") == ["passed", "passed"]
