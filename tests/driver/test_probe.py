"""The probe finds each era that a server speaks, however it behaves, and otherwise says what is wrong."""

import socket
import sys
import time
from types import SimpleNamespace

import pytest

from mcp_conformance.servers.driver.endpoint import Traits
from mcp_conformance.spec.revisions import HANDSHAKE, REVISIONS, STATELESS
from mcp_conformance.wire.records import End
from tests.judging import findings, judge, target_for
from tests.planted.harness import DROP, HANG, Response, error, plants_of, result, serve, valid_variant

BOTH = ["2026-07-28", "2025-11-25"]


def probe(address, **settings):
    seen = SimpleNamespace()

    def inspect(run):
        seen.revisions, seen.failure, seen.endpoint = list(run.contexts), run.failure, run.endpoint
        calls = [call for each in run.endpoint.recording.connections for call in each.calls]
        seen.died_of_discover = any(call.method == "server/discover" and call.end is End.DIED for call in calls)

    judge(target_for(address), [], inspect=inspect, **{"reply_timeout": 2} | settings)
    return seen


def probe_plant(plant, **settings):
    with serve(plant) as address:
        return probe(address, **settings)


def probe_with(install, speaks=REVISIONS, **settings):
    with serve(install, "http", speaks=speaks) as address:
        return probe(address, **settings)


def answering(method, outcome):
    return lambda server: server.on_request(method)(lambda request: outcome)


def changing(method, **members):
    return lambda server: server.on_result(method)(lambda found: found | members)


def python(code):
    return [sys.executable, "-c", code]


@pytest.mark.parametrize(
    ("transport", "speaks", "expected"),
    [
        *((transport, REVISIONS, BOTH) for transport in ("stdio", "http")),
        *((transport, STATELESS, ["2026-07-28"]) for transport in ("stdio", "http")),
        *((transport, HANDSHAKE[:2], ["2025-03-26"]) for transport in ("stdio", "http", "sse")),
    ],
)
def test_the_newest_revision_of_each_era_is_found(transport, speaks, expected):
    with serve(transport=transport, speaks=speaks) as address:
        seen = probe(address)
    assert (seen.revisions, seen.endpoint.traits) == (expected, Traits(transport))
    assert seen.endpoint.starts <= 2


@pytest.mark.parametrize("speaks", [REVISIONS, ("2024-11-05", "2025-06-18")], ids=len)
def test_all_finds_exactly_what_is_spoken(speaks):
    with serve(transport="http", speaks=speaks) as address:
        assert probe(address, revisions=REVISIONS).revisions == sorted(speaks, reverse=True)


BROKEN_OPENINGS = {
    "empty initialize": answering("initialize", result({})),
    "array from initialize": answering("initialize", result([])),
    "numeric version": changing("initialize", protocolVersion=20251125),
    "list as version": changing("initialize", protocolVersion=["2025-11-25"]),
    "version that is no date": changing("initialize", protocolVersion="1.0"),
    "version that never was": changing("initialize", protocolVersion="2025-01-01"),
    "no discover": answering("server/discover", error(-32601)),
    "discover fails": answering("server/discover", error(-32603)),
    "discover is dropped": answering("server/discover", DROP),
    "discover hangs": answering("server/discover", HANG),
    "empty discover": answering("server/discover", result({})),
    "versions as text": changing("server/discover", supportedVersions="2026-07-28"),
    "no versions": changing("server/discover", supportedVersions=[]),
    "versions as objects": changing("server/discover", supportedVersions=[{"version": "2026-07-28"}]),
    "only handshake versions": changing("server/discover", supportedVersions=["2025-11-25"]),
}


@pytest.mark.parametrize("name", BROKEN_OPENINGS)
def test_a_broken_opening_loses_no_era(name):
    assert probe_with(BROKEN_OPENINGS[name], reply_timeout=1).revisions == BOTH


def test_a_malformed_version_is_left_for_the_checks():
    assert probe_with(changing("initialize", protocolVersion="1.0"), HANDSHAKE).revisions == ["2025-11-25"]


def test_a_result_for_any_method_does_not_prove_the_stateless_era():
    def install(server):
        @server.on_http_request()
        def _(http):
            if http.headers.get("mcp-protocol-version") in STATELESS:
                body = b'{"jsonrpc":"2.0","id":%d,"result":{"tools":[]}}' % http.message["id"]
                return Response(200, {"content-type": "application/json"}, body)

    assert probe_with(install, HANDSHAKE).revisions == ["2025-11-25"]


def test_a_redirect_to_the_path_with_a_slash_is_followed():
    def install(server):
        @server.on_http_request()
        def _(http):
            if http.path == "/mcp":
                return Response(307, {"location": "/mcp/"})
            http.path = "/mcp"

    assert probe_with(install).revisions == BOTH


@valid_variant(transport="stdio", speaks=HANDSHAKE)
def exits_on_discover(server):
    server.on_request("server/discover")(lambda request: server.crash(0))


@valid_variant(transport="stdio", speaks=HANDSHAKE)
def deaf_until_initialize(server):
    server.on_request()(lambda request: None if request.session.revision or request.method == "initialize" else DROP)


@valid_variant(transport="stdio")
def ignores_discover(server):
    server.on_request("server/discover")(lambda request: DROP)


@valid_variant(transport="stdio", speaks=STATELESS)
def exits_on_initialize(server):
    server.on_request("initialize")(lambda request: server.crash())


@valid_variant(transport="stdio")
def one_era_a_process(server):
    @server.on_request()
    def _(request):
        if request.connection_state.setdefault("stateless", request.stateless) != request.stateless:
            return error(-32600)


@valid_variant(transport="stdio")
def second_start_is_slow(server):
    marker = server.mistakes.with_name("started")
    time.sleep(3 if marker.exists() else 0)
    marker.touch()


@valid_variant(transport="stdio", speaks=HANDSHAKE[:2])
def refuses_other_versions(server):
    @server.on_request("initialize")
    def _(request):
        if request.params["protocolVersion"] not in server.revisions:
            return error(-32602, "Unsupported protocol version")


@valid_variant(transport="stdio", speaks=HANDSHAKE[:3])
def refuses_other_versions_and_exits(server):
    refuses_other_versions(server)

    @server.on_bytes()
    def _(data):
        if b"Unsupported protocol version" in data:
            server.write(data)
            server.crash()


@pytest.mark.parametrize(
    ("plant", "expected"),
    [
        (exits_on_discover, ["2025-11-25"]),
        pytest.param(deaf_until_initialize, ["2025-11-25"], marks=pytest.mark.slow),
        (ignores_discover, BOTH),
        (exits_on_initialize, ["2026-07-28"]),
        (one_era_a_process, BOTH),
        pytest.param(second_start_is_slow, BOTH, marks=pytest.mark.slow),
        (refuses_other_versions, ["2025-03-26"]),
        (refuses_other_versions_and_exits, ["2025-06-18"]),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_an_awkward_process_is_understood(plant, expected):
    seen = probe_plant(plant)
    assert (seen.revisions, seen.endpoint.traits.single_instance) == (expected, False)
    assert seen.died_of_discover == (plant is exits_on_discover)


def lock(server, when_taken):
    import fcntl

    server.lock = server.mistakes.with_name("lock").open("w")
    try:
        fcntl.flock(server.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        when_taken()


@valid_variant(transport="stdio")
@valid_variant(transport="stdio", speaks=HANDSHAKE, name="handshake_server_exits_when_locked")
@valid_variant(transport="stdio", speaks=STATELESS, name="stateless_server_exits_when_locked")
def exits_when_locked(server):
    lock(server, server.crash)


@valid_variant(transport="stdio")
def blocks_when_locked(server):
    lock(server, sys.stdin.read)


needs_flock = pytest.mark.skipif(sys.platform == "win32", reason="the planted lock uses flock")


@needs_flock
@pytest.mark.parametrize("revisions", [(), ("2025-11-25",)], ids=len)
def test_a_server_that_exits_beside_another_runs_alone(revisions):
    seen = probe_plant(exits_when_locked, revisions=revisions)
    assert (seen.revisions, seen.endpoint.traits.single_instance) == (list(revisions or BOTH), True)


@needs_flock
@pytest.mark.parametrize(("era", "expected"), [("handshake", "2025-11-25"), ("stateless", "2026-07-28")])
def test_a_lock_is_noticed_in_a_server_of_one_era(era, expected):
    seen = probe_plant(next(plant for plant in plants_of(__name__) if plant.name.startswith(era)))
    assert (seen.revisions, seen.endpoint.traits.single_instance) == ([expected], True)


@needs_flock
@pytest.mark.slow
def test_a_server_that_blocks_beside_another_runs_alone():
    seen = probe_plant(blocks_when_locked, reply_timeout=1)
    assert (seen.revisions, seen.endpoint.traits.single_instance) == (BOTH, True)


@needs_flock
@pytest.mark.slow
def test_a_server_with_a_lock_gets_only_advice_about_it_in_a_whole_run():
    with serve(exits_when_locked) as address:
        found = findings(judge(target_for(address)))
    assert {each.partition("[")[0] for each in found} == {"warned isolation/several-clients"}


def test_a_missing_command_is_named():
    assert "no-such-mcp-server" in probe(["no-such-mcp-server"]).failure


def test_an_exit_shows_the_end_of_stderr():
    failure = probe(python("import sys; print('API_KEY is not set', file=sys.stderr); sys.exit(3)")).failure
    assert "exited with status 3" in failure
    assert failure.endswith("API_KEY is not set")


def test_input_lost_during_the_start_is_named():
    answer = "print(json.dumps({'jsonrpc': '2.0', 'id': json.loads(input())['id'], 'result': {}}), flush=True)"
    found = probe(python(f"import json; input(); {answer}; input()"), start_timeout=1)
    assert "lost the initialize sent at its start" in found.failure


def test_silence_shows_what_stdout_held():
    failure = probe(python("import sys; print('Listening on :80', flush=True); sys.stdin.read()"), start_timeout=1)
    assert "did not answer initialize" in failure.failure
    assert "--mcp-start-timeout" in failure.failure
    assert "Listening on :80" in failure.failure


def test_nothing_listening():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        assert "nothing is listening" in probe(f"http://127.0.0.1:{reserved.getsockname()[1]}/mcp").failure


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ((404, {}, b"Not found"), "not an MCP endpoint: a POST of initialize got HTTP 404"),
        ((404, {"content-type": "application/json"}, b'{"error":{"message":"No route"}}'), "not an MCP endpoint"),
        ((200, {"content-type": "text/html"}, b"<html></html>"), "not an MCP endpoint"),
        ((200, {"content-type": "application/json"}, b'{"status":"ok"}'), "not an MCP endpoint"),
        ((502, {}, b"Bad gateway"), "the server failed"),
        ((302, {"location": "https://login.invalid/?next=1"}), 'redirects (HTTP 302) to "https://login.invalid/"'),
        ((401, {}, b""), "wants authorization"),
    ],
)
def test_what_is_no_endpoint_says_so(response, expected):
    assert expected in probe_with(lambda server: server.on_http_request()(lambda http: Response(*response))).failure


@pytest.mark.parametrize(
    ("install", "revisions", "expected"),
    [
        (changing("initialize", protocolVersion="2024-10-07"), (), '["2024-10-07"]'),
        (answering("initialize", error(-32602, data={"supported": ["2099-01-01"]})), (), '["2099-01-01"]'),
        (answering("initialize", error(-32602, "Too new")), (), '"Too new"'),
        (lambda server: None, STATELESS, "asked for 2026-07-28"),
    ],
)
def test_no_revision_in_common(install, revisions, expected):
    failure = probe_with(install, HANDSHAKE, revisions=revisions).failure
    assert failure.startswith("no revision in common")
    assert expected in failure
