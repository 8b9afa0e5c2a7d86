"""The official scenarios: full marks for a right server, and the right ones lost for each fault."""

import pytest

from mcp_conformance.jsondata import dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.reports.verdict import TIER_SCENARIOS
from mcp_conformance.servers import official
from tests.judging import judge, target_for
from tests.planted.harness import DROP, Plant, error, notification, result, serve

STATELESS, HANDSHAKE = TIER_SCENARIOS


def run(install=None, revision=None, transport="http", **settings):
    """The results by official name, and the run's calls."""
    revisions = (revision,) if revision else tuple(TIER_SCENARIOS)
    plant = install and Plant(install, "", "", (), transport, revision, tuple(TIER_SCENARIOS))
    sent = []

    def keep(run):
        sent.extend(call for connection in run.endpoint.recording.connections for call in connection.calls)

    with serve(plant, transport) as address:
        settings = {"tier": 1, "revisions": revisions, "reply_timeout": 1.5, "inspect": keep} | settings
        results = judge(target_for(address), official.checks(), traffic_sources=[], **settings)
    return [each for each in results if not each.message.startswith("not part of revision")], sent


def misses(results):
    missed = [each for each in results if each.outcome is not Outcome.PASSED]
    return {each.id.removeprefix("official/"): (each.outcome, *each.offenders) for each in missed}


def test_each_revision_has_its_number_of_scenarios():
    counts = {name: sum(name in check.revisions for check in official.checks()) for name in TIER_SCENARIOS}
    assert counts == TIER_SCENARIOS
    assert [check.id for check in official.checks() if " " not in check.title] == []


def test_the_reference_server_passes_all_even_when_it_logs_between_progress_reports():
    def chatty(server):
        @server.on_send("notifications/progress")
        def _(message, request):
            if not request.stateless:
                request.emit(notification("notifications/message", {"level": "error", "data": "Still here."}))

    results, sent = run(chatty)
    assert (len(results), misses(results)) == (67, {})
    assert {each.origin for each in sent if each.origin.startswith("official/")} <= {each.id for each in results}


def test_over_stdio_only_the_http_scenarios_are_lost():
    results, _ = run(transport="stdio")
    lost = ["server-stateless", "server-sse-multiple-streams", "dns-rebinding-protection"]
    assert misses(results) == dict.fromkeys(lost, (Outcome.UNTESTED,))
    assert all("cannot pass over stdio" in each.message for each in results if each.outcome is Outcome.UNTESTED)


def test_no_tool_is_called_past_the_gate_and_none_of_those_scenarios_passes():
    results, sent = run(calls=("none",))
    assert [each.subject for each in sent if each.method == "tools/call"] == []
    lost = misses(results)
    assert lost["tools-call-image"] == lost["input-required-result-validate-input"] == (Outcome.UNTESTED,)


def test_without_a_tier_or_the_fixtures_nothing_is_sent():
    results, sent = run(lambda server: server.tools.clear(), tier=None)
    assert {each.outcome for each in results} == {Outcome.SKIPPED}
    assert [each.subject for each in sent if each.origin.startswith("official/")] == []


def unknown_tools_answer_with_text(server):
    del server.tools["test_simple_text"]
    server.on_reply("tools/call")(
        lambda reply, request: (
            result({"content": [{"type": "text", "text": "No such tool."}], "isError": True})
            if request.name == "test_simple_text"
            else None
        )
    )


def changes_result(name, change):
    def install(server):
        @server.on_result()
        def _(result, request):
            if name in (request.name, request.method):
                change(result)

    return install


def changes_form(change):
    def install(server):
        @server.on_send("elicitation/create")
        def _(message):
            change(message["params"]["requestedSchema"]["properties"])

    return install


def progress_goes_back(server):
    server.on_send("notifications/progress")(lambda sent: sent["params"].update(progress=-sent["params"]["progress"]))


def never_logs(server):
    server.on_send("notifications/message")(lambda message: DROP)


def serves_any_host(server):
    @server.on_http_request()
    def _(http):
        http.headers.pop("origin", None)
        http.headers["host"] = "localhost"


def errors_have_status_200(server):
    @server.on_http_response()
    def _(response, http):
        if response.status == 404 and dig(http.message, "method") == "ping":
            response.status = 200


def ignores_the_filter(server):
    server.on_request("subscriptions/listen")(lambda sent: sent.params["notifications"].update(toolsListChanged=True))


def accepts_tampered_state(server):
    @server.on_request("tools/call")
    def _(request):
        if "requestState" in request.params:
            request.params["requestState"] = request.params["requestState"].removesuffix("-TAMPERED")


def missing_resource_has_the_old_code(server):
    server.on_reply("resources/read")(lambda reply: error(-32002) if "error" in reply else None)


FAILED = Outcome.FAILED
CASES = {
    "a missing fixture": (
        unknown_tools_answer_with_text,
        STATELESS,
        {"tools-call-simple-text": (FAILED, "tools-call-simple-text")},
    ),
    "another audio type": (
        changes_result("test_audio_content", lambda result: result["content"][0].update(mimeType="audio/mpeg")),
        HANDSHAKE,
        {"tools-call-audio": (FAILED, "tools-call-audio")},
    ),
    "bad base64, which only prose forbids": (
        changes_result("test_image_content", lambda result: result["content"][0].update(data="!")),
        STATELESS,
        {},
    ),
    "a result against the schema": (
        changes_result("test_image_content", lambda result: result.update(isError="no")),
        STATELESS,
        {"tools-call-image": (FAILED, "wire-schema-valid")},
    ),
    "a negative lifetime": (
        changes_result("resources/templates/list", lambda result: result.update(ttlMs=-1)),
        STATELESS,
        {"caching": (FAILED, "sep-2549-ttl-non-negative", "wire-schema-valid")},
    ),
    "a ping with _meta": (
        changes_result("ping", lambda result: result.update(_meta={})),
        HANDSHAKE,
        {"ping": (FAILED, "ping")},
    ),
    "a wrong default": (
        changes_form(lambda fields: fields.get("score", {}).update(default=1)),
        HANDSHAKE,
        {"elicitation-sep1034-defaults": (FAILED, "elicitation-sep1034-number-default")},
    ),
    "too few names for the choices": (
        changes_form(lambda fields: fields.get("legacyEnum", {}).update(enumNames=["One"])),
        HANDSHAKE,
        {"elicitation-sep1330-enums": (FAILED, "elicitation-sep1330-legacy-enumnames")},
    ),
    "progress that goes back": (
        progress_goes_back,
        STATELESS,
        {"tools-call-with-progress": (FAILED, "tools-call-with-progress")},
    ),
    "no logs": (never_logs, HANDSHAKE, {"tools-call-with-logging": (FAILED, "tools-call-with-logging")}),
    "any host": (
        serves_any_host,
        HANDSHAKE,
        {"dns-rebinding-protection": (FAILED, "localhost-host-rebinding-rejected")},
    ),
    "status 200 for a removed method": (
        errors_have_status_200,
        STATELESS,
        {"server-stateless": (FAILED, "sep-2575-http-server-method-not-found-404-ping")},
    ),
    "a filter that leaks": (
        ignores_the_filter,
        STATELESS,
        {"server-stateless": (FAILED, "sep-2575-server-honors-notification-filter")},
    ),
    "a tampered state": (
        accepts_tampered_state,
        STATELESS,
        {"input-required-result-tampered-state": (FAILED, "sep-2322-reject-tampered-state")},
    ),
    "a miss that only warns": (
        missing_resource_has_the_old_code,
        STATELESS,
        {"sep-2164-resource-not-found": (Outcome.WARNED, "sep-2164-error-code")},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_fault_costs_its_scenarios_and_names_the_official_checks(case):
    install, revision, lost = CASES[case]
    assert misses(run(install, revision)[0]) == lost
