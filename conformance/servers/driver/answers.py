"""Answers a server's requests for input, from the requests themselves. No URL is opened."""

import json
from functools import lru_cache

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.schemas.examples import Unsatisfiable, example
from mcp_conformance.wire.conversation import Call

_ROOTS = [{"uri": "file:///mcp-conformance.invalid/root", "name": "A root that does not exist"}]
_OF_ONE_ROUND = ("_meta", "inputResponses", "requestState")


def answer(request: Json, answers: Object) -> Object | None:
    """The result for one request, or None for an unknown one. `answers` is as in a scenario."""
    params = as_object(dig(request, "params"))
    match dig(request, "method"):
        case "ping":
            return {}
        case "roots/list":
            return {"roots": answers.get("roots", _ROOTS)}
        case "sampling/createMessage":
            content = {"type": "text", "text": answers.get("text", "A sampled reply.")}
            return {"role": "assistant", "content": content, "model": "test-model", "stopReason": "endTurn"}
        case "elicitation/create":
            action = answers.get("action", "accept")
            if action != "accept" or params.get("mode") == "url":
                return {"action": action}
            return {"action": action, "content": _fill(params.get("requestedSchema"), answers.get("content", {}))}
    return None


def retry_params(call: Call, answers: Object) -> Object:
    """The params of the round that follows an input-required result."""
    result = call.result or {}
    params = {key: value for key, value in call.params.items() if key not in _OF_ONE_ROUND}
    if requests := as_object(result.get("inputRequests")):
        responses = {key: answer(request, answers) for key, request in requests.items()}
        params["inputResponses"] = {key: value for key, value in responses.items() if value is not None}
    if isinstance(result.get("requestState"), str):
        params["requestState"] = result["requestState"]
    return params


def _fill(form: Json, given: Object) -> Object:
    fields = as_object(dig(form, "properties"))
    content = _made_up(json.dumps(form)) | {name: value for name, value in given.items() if name in fields}
    # A form that asks for more than an answer can hold is the server's fault, and must not make ours invalid.
    return {name: value for name, value in content.items() if _is_flat(value)}


@lru_cache
def _made_up(form: str) -> Object:
    """Cached, since the same few forms come up hundreds of times."""
    try:
        return as_object(example(json.loads(form), full=True))
    except Unsatisfiable:
        return {}


def _is_flat(value: Json) -> bool:
    if isinstance(value, list):
        return all(isinstance(item, str) for item in value)
    return isinstance(value, str | int | float)
