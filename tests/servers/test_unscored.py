"""The official server scenarios that no tier counts."""

import pytest

from mcp_conformance.jsondata import dig
from mcp_conformance.reports.verdict import TIER_SCENARIOS
from mcp_conformance.servers import official
from tests.judging import judge, target_for
from tests.planted.harness import Plant, error, serve

STATELESS, HANDSHAKE = TIER_SCENARIOS
CHECKS = {check.id.removeprefix("official/"): check for check in official.unscored() if "skills" not in check.id}


def changing(method, change):
    return lambda server: server.on_result(method)(lambda value: change(value) and None)


def changing_tasks(**members):
    return changing("tools/call", lambda value: "taskId" in value and value.update(members))


def refusing(method, code):
    return lambda server: server.on_request(method)(lambda: error(code))


def repairing(header, right):
    """The server never sees the header's flaw."""

    def repair(http):
        if http.message and (value := right(http.message)):
            http.headers[header] = value

    return lambda server: server.on_http_request()(repair)


def keeps_deleted_sessions(server):
    @server.on_http_request()
    def _(http):
        if http.method == "DELETE":
            http.headers["mcp-session-id"] = "another-session"


def flattens_schemas(server):
    del server.tool("json_schema_2020_12_tool")["inputSchema"]["allOf"]


def notifies_without_status(server):
    server.on_send("notifications/tasks")(lambda message: message["params"].pop("status") and None)


def region_of(message):
    return dig(message, "params", "arguments", "region")


FAULTS = {
    "server-session-lifecycle:server-session-terminated-returns-404": keeps_deleted_sessions,
    "server-sse-polling:server-sse-post-request": lambda server: server.tools.pop("test_reconnection"),
    "json-schema-2020-12:sep-2106-composition-keywords-preserved": flattens_schemas,
    "http-header-validation:sep-2243-server-reject-invalid-headers": repairing("mcp-method", lambda m: m["method"]),
    "http-custom-header-server-validation:sep-2243-server-validate-param-match": repairing(
        "mcp-param-region", region_of
    ),
    "tasks-lifecycle:sep-2663-cancel-ack-empty-result": refusing("tasks/cancel", -32601),
    "tasks-capability-negotiation:sep-2663-tasks-methods-non-declaring": refusing("tasks/update", -32602),
    "tasks-wire-fields:tasks-wire-field-renames": changing_tasks(ttl=1000),
    "tasks-request-state-removal:tasks-create-result-no-request-state": changing_tasks(requestState="left over"),
    "tasks-mrtr-input:tasks-mrtr-tasks-update-resumes": refusing("tasks/update", -32601),
    "tasks-request-headers:sep-2663-server-rejects-mismatched-mcp-name-on-tasks-get": repairing(
        "mcp-name", lambda message: dig(message, "params", "taskId")
    ),
    "tasks-dispatch-and-envelope:tasks-removed-tasks-list": refusing("tasks/list", -32602),
    "tasks-required-task-error:sep-2663-server-returns-missing-capability-when-required": refusing(
        "tools/call", -32602
    ),
    "tasks-status-notifications:tasks-status-notifications": notifies_without_status,
    "tasks-mrtr-composition:sep-2663-mrtr-synchronous-before-task-creation": changing_tasks(requestState="left over"),
}


def test_each_has_a_fault():
    assert {entry.partition(":")[0] for entry in FAULTS} == set(CHECKS)


def test_the_reference_server_passes_all():
    with serve() as url:
        results = judge(
            target_for(url), list(CHECKS.values()), traffic_sources=[], tier=1, revisions=tuple(TIER_SCENARIOS)
        )
    ran = [each for each in results if not each.message.startswith("not part of revision")]
    assert ({each.outcome for each in ran}, len(ran)) == ({"passed"}, len(CHECKS) + 1)


@pytest.mark.slow
@pytest.mark.parametrize("entry", FAULTS)
def test_a_fault_misses_the_official_check(entry):
    name, _, missed = entry.partition(":")
    revision = CHECKS[name].revisions[0]
    with serve(Plant(FAULTS[entry], "", "", (), "http", revision, tuple(TIER_SCENARIOS)), "http") as url:
        [result] = judge(target_for(url), [CHECKS[name]], traffic_sources=[], tier=1, revisions=(revision,))
    assert (result.outcome, missed in result.offenders) == ("failed", True), result.message


def test_one_runs_only_when_it_is_named_and_a_stale_entry_fails_the_run(suite, folder):
    options = ["--mcp-server=reference", "--mcp-tier=1", f"--mcp-revision={STATELESS}"]
    assert "official/tasks" not in suite(*options, "--co", "-q", "-k", "tasks", report=False).output
    named = suite(*options, "-k", "tasks-required-task-error")
    assert named.outcomes == {("official/tasks-required-task-error", STATELESS): "passed"}
    (folder / "expected.yml").write_text("server: [tasks-required-task-error]")
    run = suite(*options, "--mcp-baseline=expected.yml", "-k", "tasks")
    assert (run.status, "official/tasks-required-task-error no longer fails" in run.output) == (1, True)
