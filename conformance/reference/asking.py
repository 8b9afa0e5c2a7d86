"""Asking the client for input: by an input-required result when stateless, by a request of our own before that."""

import os
import queue
from contextlib import suppress

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.reference import request_state
from mcp_conformance.reference.calls import Call
from mcp_conformance.reference.protocol import MISSING_CAPABILITY, EarlyResult, RpcError, ToolError
from mcp_conformance.reference.validation import OBJECT, STRING, first_problem, require, shape

ANSWER_SCHEMAS = {
    "elicitation/create": shape({"action": {"enum": ["accept", "decline", "cancel"]}}, {"content": OBJECT}),
    "sampling/createMessage": shape(
        {"role": {"enum": ["user", "assistant"]}, "model": STRING, "content": {"anyOf": [OBJECT, {"type": "array"}]}}
    ),
    "roots/list": shape({"roots": {"type": "array", "items": shape({"uri": STRING})}}),
}
MODE_SINCE = {"form": "2025-06-18", "url": "2025-11-25"}
ROOTS: Object = {"method": "roots/list", "params": {}}


def form(message: str, schema: Object) -> Object:
    return {"method": "elicitation/create", "params": {"message": message, "requestedSchema": schema}}


def visit(message: str, url: str) -> Object:
    return {"method": "elicitation/create", "params": {"mode": "url", "message": message, "url": url}}


def sample(prompt: str) -> Object:
    messages = [{"role": "user", "content": {"type": "text", "text": prompt}}]
    return {"method": "sampling/createMessage", "params": {"messages": messages, "maxTokens": 100}}


def ask(call: Call, requests: Object, *, with_state: bool = True) -> Object:
    """The answers, under the keys of the requests. A stateless handler runs again from its start for each round."""
    require_capabilities(call, requests)
    if not call.stateless:
        return {key: _request(call, request) for key, request in requests.items()}
    _take_answers(call, requests)
    if unanswered := {key: request for key, request in requests.items() if key not in call.answers}:
        state = {"requestState": request_state.seal(call)} if with_state else {}
        raise EarlyResult({"resultType": "input_required", "inputRequests": unanswered} | state)
    return {key: call.answers[key] for key in requests}


def require_capabilities(call: Call, requests: Object) -> None:
    lacking: Object = {}
    for request in requests.values():
        lacking |= missing_capability(call, request)
    if lacking:
        message = f"The client has not declared: {', '.join(lacking)}"
        if call.stateless:
            raise RpcError(MISSING_CAPABILITY, message, {"requiredCapabilities": lacking})
        raise ToolError(message)


def missing_capability(call: Call, request: Object) -> Object:
    """What the client would have to declare before it may be sent this request."""
    name = request["method"].partition("/")[0]
    declared = call.capabilities.get(name)
    if name != "elicitation":
        return {} if isinstance(declared, dict) else {name: {}}
    mode = request["params"].get("mode", "form")
    modes = {"form": {}} if declared == {} else as_object(declared)
    return {} if mode in modes and call.revision >= MODE_SINCE[mode] else {name: {mode: {}}}


def restore_answers(call: Call) -> None:
    if call.stateless:
        require(call.params, shape(optional={"inputResponses": OBJECT, "requestState": STRING}), "params")
        if "requestState" in call.params:
            call.answers = request_state.unseal(call, call.params["requestState"])


def _take_answers(call: Call, requests: Object) -> None:
    for key, answer in call.params.get("inputResponses", {}).items():
        if key not in requests or key in call.answers:
            continue
        require(answer, ANSWER_SCHEMAS[requests[key]["method"]], f"inputResponses.{key}")
        schema = dig(requests[key], "params", "requestedSchema")
        if schema and answer["action"] == "accept":
            content = answer.get("content", {})
            require(content, schema | {"required": []}, f"inputResponses.{key}.content")
            if any(name not in content for name in schema.get("required", [])):
                continue  # missing, not malformed, so it is asked for again
        call.answers[key] = answer


def _request(call: Call, request: Object) -> Json:
    session = call.session
    if not session.ready:
        raise ToolError("The client has not sent notifications/initialized")
    if request["params"].get("mode") == "url":
        request = request | {"params": request["params"] | {"elicitationId": os.urandom(16).hex()}}
    request_id = f"server-{next(session.request_numbers)}"
    replies: queue.SimpleQueue[Object] = queue.SimpleQueue()
    session.awaited[request_id] = replies.put
    call.server.send(call, {"jsonrpc": "2.0", "id": request_id} | request, call.send)
    try:
        while not session.ended or not replies.empty():
            with suppress(queue.Empty):
                return _checked(request, replies.get(timeout=0.05).get("result"))
            call.pause(0)
    finally:
        session.awaited.pop(request_id, None)
    raise ToolError("The client left without answering")


def _checked(request: Object, answer: Json) -> Json:
    problem = first_problem(answer, ANSWER_SCHEMAS[request["method"]], "result")
    schema = request["params"].get("requestedSchema")
    if not problem and schema and answer["action"] == "accept":
        problem = first_problem(answer.get("content", {}), schema, "content")
    if problem:
        raise ToolError(f"The client gave no usable answer: {problem}")
    return answer
