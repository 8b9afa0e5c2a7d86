"""What the planted faults do not show: runs without a token, cost, and where the token goes. All on loopback."""

import subprocess
import sys
from dataclasses import asdict
from types import SimpleNamespace
from urllib.parse import urlsplit

import anyio
import pytest

from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers import catalog
from mcp_conformance.servers.checks.authorization import documents
from mcp_conformance.settings import Settings
from mcp_conformance.spec.revisions import REVISIONS
from tests.judging import findings, judge, target_for
from tests.planted.harness import HANG, Response, serve
from tests.planted.protecting import BEARER, RESOURCE, SERVER, TOKEN, challenge, members, method_of, protect

CHECKS = [check for check in catalog.bundled() if check.id.startswith("authorization/")]


def run(install, headers=(), revision="2026-07-28", checks=CHECKS, **settings):
    """The results by name, and the requests that the server got."""
    seen = []

    def plant(server):
        server.on_http_request()(lambda http: seen.append(http))
        install(server)

    with serve(plant, "http", speaks=REVISIONS) as url:
        results = judge(
            target_for(url, headers=dict(headers)), checks, traffic_sources=[], revisions=(revision,), **settings
        )
    return {each.id.partition("/")[2]: each for each in results}, seen


def having(outcome, results):
    return {name for name, each in results.items() if each.outcome is outcome}


def metadata_answers(answer):
    def install(server):
        server.on_http_request()(lambda http: answer if http.path == RESOURCE else None)
        protect(server)

    return install


@pytest.fixture(scope="module")
def protected_reference():
    command = [sys.executable, "-m", "mcp_conformance.reference", "--http", "0", "--token", TOKEN]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        yield process.stderr.readline().strip()
        process.terminate()


@pytest.mark.slow
def test_the_protected_reference_server_passes_everything(protected_reference):
    results = judge(target_for(protected_reference, headers=BEARER), revisions=("2025-06-18", "2026-07-28"))
    assert findings(results) == []
    ours = [each for each in results if each.id.startswith("authorization/")]
    assert [each.id for each in ours if each.outcome is Outcome.UNTESTED] == []
    unpassed = {check.id for check in CHECKS} - {each.id for each in ours if each.outcome is Outcome.PASSED}
    assert unpassed == {"authorization/own-scheme", "authorization/insufficient-scope"}


def test_without_the_token_only_this_area_runs(protected_reference):
    results = judge(target_for(protected_reference))
    [finding] = findings(results)
    assert "setup/start" in finding
    assert "--mcp-header" in finding
    passed = {each.id for each in results if each.outcome is Outcome.PASSED}
    assert {"authorization/invalid-token", "authorization/pkce"} <= passed <= {check.id for check in CHECKS}


@pytest.mark.parametrize(("headers", "cost"), [({}, 0), (BEARER, 1)])
def test_an_open_server_skips_them_cheaply(headers, cost):
    results, seen = run(lambda server: None, headers)
    _, anyway = run(lambda server: None, headers, checks=["http/no-session-id"])  # which sends nothing
    assert having(Outcome.SKIPPED, results) == set(results)
    assert len(seen) - len(anyway) == cost


def test_a_server_that_protects_some_methods_has_its_metadata_judged():
    def install(server):
        wrong = members(RESOURCE, resource=str)
        protect(server, admits=lambda http: method_of(http) != "prompts/list", documents=wrong)

    assert having(Outcome.FAILED, run(install)[0]) == {"resource-matches"}


@pytest.mark.parametrize(
    ("changes", "revision", "name"),
    [
        ({"refusal": challenge("Bearer scope=mcp")}, "2025-06-18", "challenge-link"),
        ({"documents": members(SERVER, code_challenge_methods_supported=None)}, "2026-07-28", "pkce"),
        (
            {"refusal": challenge("Bearer scope=mcp"), "documents": lambda by_path, origin: by_path.pop(RESOURCE)},
            "2026-07-28",
            "resource-metadata",
        ),
    ],
)
def test_without_a_token_a_server_is_only_warned_of_what_some_revision_allows(changes, revision, name):
    needs_credentials, _ = run(lambda server: protect(server, **changes), {}, revision)
    known, _ = run(lambda server: protect(server, **changes), BEARER, revision)
    assert (having(Outcome.FAILED, needs_credentials), having(Outcome.WARNED, needs_credentials)) == (set(), {name})
    assert having(Outcome.FAILED, known) == {name}


def test_a_key_that_is_checked_passes():
    def install(server):
        server.on_http_request()(lambda http: None if http.headers.get("x-key") == TOKEN else Response(401))

    results, _ = run(install, {"X-Key": TOKEN})
    assert set(results) - having(Outcome.SKIPPED, results) == having(Outcome.PASSED, results) == {"own-scheme"}


def test_a_refusal_that_names_the_missing_scope_passes():
    def install(server):
        protect(server)
        header = {
            "www-authenticate": 'Bearer error=insufficient_scope, scope="a", resource_metadata="http://a.invalid"'
        }
        server.on_http_request()(lambda http: Response(403, header) if method_of(http) == "prompts/list" else None)

    assert run(install, BEARER)[0]["insufficient-scope"].outcome is Outcome.PASSED


def test_the_token_goes_only_to_the_endpoint_and_only_in_its_header():
    _, seen = run(protect, BEARER | {"X-Tenant": "north"})
    elsewhere = [http for http in seen if http.path != "/mcp"]
    assert [http.path for http in elsewhere] == [RESOURCE, SERVER]
    assert not any(http.headers.keys() & {"authorization", "x-tenant"} for http in elsewhere)
    assert not any(http.query for http in seen)


@pytest.mark.parametrize("accepts", [True, False])
def test_no_result_shows_the_altered_token(accepts):
    def quote(response, http):
        response.headers["www-authenticate"] += f', error_description="{http.headers.get("authorization")}"'
        response.status = 403

    def install(server):
        protect(server, admits=lambda http: accepts and TOKEN[:12] in str(http.headers), refusal=quote)

    results, _ = run(install, BEARER)
    assert results["altered-token"].outcome is (Outcome.FAILED if accepts else Outcome.PASSED)
    assert TOKEN[:8] not in str([asdict(each) for each in results.values()]).replace(TOKEN, "***")


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Response(200, {}, b" " * (documents.MAX_BYTES + 1)), "larger than"),
        (HANG, "took more than"),
        (Response(302, {"location": RESOURCE}), "keeps redirecting"),
        (Response(302, {"location": "http://[/"}), "was not read"),
    ],
)
def test_metadata_past_a_limit_is_untested(answer, reason):
    result = run(metadata_answers(answer), reply_timeout=1.5)[0]["resource-metadata"]
    assert (result.outcome, reason in result.message) == (Outcome.UNTESTED, True)


@pytest.mark.parametrize("status", [302, 307])
@pytest.mark.parametrize("on_request", [False, True])
def test_a_redirect_obeys_the_rule_for_links(status, on_request, monkeypatch):
    # A second loopback server stands in for another host, so that even a broken rule sends nothing off the machine.
    seen = []

    def other(server):
        server.on_http_request()(lambda http: seen.append(http.path))
        protect(server)

    with serve(other, "http", speaks=REVISIONS) as url:
        link = url.removesuffix("/mcp") + RESOURCE

        def rule(endpoint, asked, resolved=(), *, on_request):
            return "not allowed" if asked == link and not on_request else ""

        monkeypatch.setattr(documents, "why_not_followed", rule)
        results, _ = run(metadata_answers(Response(status, {"location": link})), follow_links=on_request)
    assert results["resource-metadata"].outcome is (Outcome.PASSED if on_request else Outcome.UNTESTED)
    assert bool(seen) == on_request


def test_behind_a_proxy_the_name_in_a_link_is_not_looked_up(monkeypatch):
    async def getaddrinfo(*arguments):
        raise AssertionError("the name was looked up")

    monkeypatch.setattr(documents, "proxy_for", lambda url: "http://proxy.invalid")
    monkeypatch.setattr(documents.anyio, "getaddrinfo", getaddrinfo)
    context = SimpleNamespace(url=urlsplit("https://server.invalid/mcp"), settings=Settings())
    anyio.run(documents._require_allowed, context, "https://issuer.invalid/metadata")
    with pytest.raises(Exception, match="public HTTPS"):
        anyio.run(documents._require_allowed, context, "http://issuer.invalid/metadata")


@pytest.mark.parametrize(
    ("headers", "header", "said"),
    [
        ({}, "Bearer", "wants authorization"),
        ({"X-Tenant": "north"}, "Bearer", "wants authorization"),
        (
            {"Authorization": "Bearer old"},
            'Bearer error_description="Expired"',
            'rejected your token (HTTP 401, "Expired")',
        ),
        ({"Authorization": "Bearer few"}, 'Bearer error=insufficient_scope, scope="notes"', 'with the scope "notes"'),
        ({"Authorization": TOKEN}, "Bearer", "your header holds none"),
        ({"X-Key": "wrong"}, None, "rejected the headers that you gave (HTTP 401): X-Key"),
    ],
)
def test_a_missing_token_and_a_rejected_one_get_different_messages(headers, header, said):
    results, _ = run(lambda server: protect(server, refusal=challenge(header)), headers, checks=[])
    assert said in results["start"].message
