"""The subjects of input_fixtures.json, which ask the client for input in either era."""

import json
from contextlib import suppress

from mcp_conformance.jsondata import Object
from mcp_conformance.reference import asking, fixtures
from mcp_conformance.reference.calls import Call
from mcp_conformance.reference.protocol import ToolError
from mcp_conformance.reference.server import Server
from mcp_conformance.reference.subjects import text, text_result
from mcp_conformance.reference.validation import shape


def install(server: Server) -> None:
    fixtures.load(server, "input_fixtures.json", [ask_tool, ask_what_is_declared, ask_prompt, ask_resource])


def ask_tool(call: Call, rounds: list[Object], state: bool = True, since: str = "") -> Object:
    if call.revision < since:
        raise ToolError(f"This tool needs revision {since} or later")
    questions = (_request(call, question) for question in rounds[0].values())
    if not call.stateless and any(asking.missing_capability(call, question) for question in questions):
        return text_result("The client could not be asked.")
    return text_result(_collect_answers(call, rounds, state))


def ask_what_is_declared(call: Call, questions: Object) -> Object:
    allowed = {
        key: question
        for key, question in questions.items()
        if not asking.missing_capability(call, _request(call, question))
    }
    return text_result(_collect_answers(call, [allowed]))


def ask_prompt(call: Call, rounds: list[Object]) -> Object:
    return {"messages": [{"role": "user", "content": text(_collect_answers_if_possible(call, rounds))}]}


def ask_resource(call: Call, rounds: list[Object]) -> Object:
    answers = _collect_answers_if_possible(call, rounds)
    return {"contents": [{"uri": call.params["uri"], "mimeType": "text/plain", "text": answers}]}


def _collect_answers_if_possible(call: Call, rounds: list[Object]) -> str:
    with suppress(ToolError):
        return _collect_answers(call, rounds)
    return "The client could not be asked."


def _collect_answers(call: Call, rounds: list[Object], with_state: bool = True) -> str:
    answers: Object = {}
    for questions in rounds:
        requests = {key: _request(call, question) for key, question in questions.items()}
        answers |= asking.ask(call, requests, with_state=with_state)
        if any(answer.get("action") in ("decline", "cancel") for answer in answers.values()):
            return "The user did not go on."
    return f"Answers: {json.dumps(answers, sort_keys=True)}"


def _request(call: Call, question: Object) -> Object:
    match fixtures.fixed(call, question):
        case {"form": message, "fields": fields}:
            return asking.form(message, shape(fields))
        case {"form": message, "optional": fields}:
            return asking.form(message, shape(optional=fields))
        case {"visit": url, "because": message}:
            return asking.visit(message, url)
        case {"sample": prompt}:
            return asking.sample(prompt)
    return asking.ROOTS
