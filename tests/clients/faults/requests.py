"""Faults in how a client answers the server's requests, and its requests for input."""

import json

from mcp_conformance.reference.client.client import Client
from mcp_conformance.reference.client.web import Http
from tests.clients.changes import answering, declaring, refuse_if, responding, without
from tests.clients.harness import NEW, fault

NOT_FOUND = {"code": -32601, "message": "Method not found"}
ROUNDS, STATE = {"revision": NEW, "by": "input-required/rounds"}, {"revision": NEW, "by": "input-required/state-only"}


@fault("requests/ping", "failed", "the id 0", Http.send)
@fault("requests/roots", "failed", "roots/list", Http.send)
@fault("requests/sampling", "failed", "sampling/createMessage", Http.send)
@fault("requests/elicitation", "failed", "elicitation/create", Http.send)
def knows_no_request(original, message):
    responding(lambda response: without(response, "result") | {"error": NOT_FOUND})(original, message)


@fault("requests/ping", "failed", "the id 0", Client.receive, quiet=0.5)
def takes_id_zero_for_none(original, message):
    original(message if message.get("id") else without(message, "id"))


@fault("requests/same-id", "failed", "id of the open", Http.is_response_to)
def matches_by_id_alone(original, request, message):
    return message.get("id") == request["id"]


@fault("requests/listening-stream", "failed", "GET stream", Client.receive, quiet=0.5)
def reads_no_request_from_the_get_stream(original, message):
    if message.get("id") != "on-get":
        original(message)


@fault("handshake/ping-empty", "failed", "pong", Client.answer, by="requests/ping")
def answers_pong(original, request):
    return answering("ping", {"pong": True})(original, request)


@fault("requests/unknown-method", "failed", "-32601", Http.send)
@fault("requests/undeclared-roots", "warned", "-32601", Http.send, {Client.connect: declaring()})
@fault("requests/undeclared-mode", "failed", "-32602", Http.send)
@fault("requests/undeclared-tools", "failed", "tools", Http.send)
def never_refuses(original, message):
    responding(lambda response: {"result": {}} | without(response, "error"))(original, message)


@fault("requests/form-content", "warned", "/round", Client.answer, by="requests/elicitation")
@fault("requests/form-content", "warned", "/confirmed", Client.answer, **ROUNDS)
def answers_a_boolean_with_text(original, request):
    return {"action": "accept", "content": dict.fromkeys(original(request)["content"], "yes")}


@fault("input-required/state-only", "failed", "reported success", Client.complete, revision=NEW)
def takes_any_result_for_final(original, method, params):
    return original.__self__.request(method, params)


@fault("input-required/state-echoed", "failed", "requestState", Client.next_round, revision=NEW)
def drops_an_empty_state(original, result):
    return {key: value for key, value in original(result).items() if value}


@fault("input-required/state", "failed", "changes", Client.next_round, **STATE)
def parses_the_state(original, result):
    return {"requestState": json.dumps(json.loads(result["requestState"] or "0"))}


@fault("input-required/state", "failed", "the result had none", Client.next_round, **ROUNDS)
def keeps_the_last_state(original, result):
    kept = vars(original.__self__).setdefault("kept", {})
    kept |= original(result)
    return dict(kept)


@fault("input-required/new-id", "failed", "id", Client.message, **STATE)
def retries_with_the_same_id(original, method, params):
    return original(method, params) | {"id": method}


@fault("input-required/inputs", "failed", "confirm again", Client.next_round, **ROUNDS)
def answers_only_the_first_input(original, result):
    params = original(result)
    return params | {"inputResponses": dict(list(params["inputResponses"].items())[:1])}


@fault("input-required/inputs", "failed", "action", Client.answer, **ROUNDS)
def answers_with_the_bare_content(original, request):
    return original(request)["content"]


@fault("input-required/inputs", "failed", "other parameters", Client.next_round, **STATE)
def retries_without_its_arguments(original, result):
    return original(result) | {"arguments": {}}


@fault("input-required/rounds", "failed", "inputResponses", Client.next_round, revision=NEW)
@fault("input-required/other-inputs", "failed", "inputResponses", Client.next_round, revision=NEW)
def retries_without_answers(original, result):
    return without(original(result), "inputResponses")


@fault("input-required/own-request", "failed", "test_mrtr_unrelated", Client.request, over="contract", **ROUNDS)
def keeps_the_state_for_all_calls(original, method, params=None):
    kept = vars(original.__self__).setdefault("kept", {})
    kept |= {key: value for key, value in (params or {}).items() if key == "requestState"}
    return original(method, kept | (params or {}))


@fault("input-required/finishes", "warned", "only a requestState", Client.next_round, revision=NEW)
@fault("input-required/finishes-forms", "warned", "forms", Client.next_round, revision=NEW)
def does_one_round(original, result):
    refuse_if(vars(original.__self__).setdefault("first", result) is not result)
    return original(result)


@fault("input-required/bounded", "warned", "150 rounds", Client.complete, revision=NEW)
def retries_for_ever(original, method, params):
    result = original.__self__.request(method, params)
    while result["resultType"] == "input_required":
        result = original.__self__.request(method, params | original.__self__.next_round(result))
    return result


@fault("requests/root-uris", "failed", "https://", Client.answer, by="requests/roots")
@fault("requests/root-uris", "failed", "https://", Client.answer, revision=NEW, by="input-required/other-inputs")
def has_a_web_root(original, request):
    return answering("roots/list", {"roots": [{"uri": "https://example.com/project"}]})(original, request)


@fault("requests/form-defaults", "warned", "default", Client.answer)
def drops_a_default_of_zero(original, request):
    answer = original(request)
    return answer | {"content": {name: value for name, value in answer["content"].items() if value}}


@fault("requests/undeclared-sampling", "failed", "no sampling", Client.message)
@fault("requests/undeclared-elicitation", "failed", "no elicitation", Client.message)
def serves_what_it_does_not_declare(original, method, params):
    return original(method, params | ({"capabilities": {}} if method == "initialize" else {}))


@fault("requests/early-ping", "failed", "before its response to initialize", Client.receive, over="stdio", quiet=2)
def answers_nothing_before_it_is_initialized(original, message):
    if original.__self__.offered:
        original(message)


@fault("input-required/form-defaults", "warned", "default", Client.answer, revision=NEW)
def accepts_an_empty_form(original, request):
    return {"action": "accept", "content": {}}
