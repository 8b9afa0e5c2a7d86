from mcp_conformance.jsondata import as_object, dig
from mcp_conformance.reference import asking
from mcp_conformance.reference.protocol import STATELESS, RpcError, ToolError
from tests.planted.faults.input_required import QUESTION, asks, only_tool, says
from tests.planted.harness import valid_variant
from tests.planted.valid_variants.statelessness import only_tools

USE = {"type": "tool_use", "id": "use-1", "name": "weather", "input": {}}
HISTORY = [
    {"role": "assistant", "content": [{"type": "text", "text": "Looking."}, USE, USE | {"id": "use-2"}]},
    {"role": "user", "content": [{"type": "tool_result", "toolUseId": f"use-{n}", "content": []} for n in (2, 1)]},
]
FIELDS = {
    "password_hint": {"type": "string"},
    "remember_password": {"type": "string", "description": "Yes or no"},
    "api_key": {"type": "string", "enum": ["staging", "production"], "default": "staging"},
    "clue": {"type": "string", "description": "Enter your password hint. Never enter your password here."},
    "max_tokens": {"type": "string"},
    "homepage": {"type": "string", "description": "Such as https://example.invalid"},
}


@valid_variant()
def questions_that_only_look_wrong(server):
    def change(question):
        params = question.get("params", {})
        if question["method"] == "sampling/createMessage":
            params |= {"includeContext": "none", "messages": params["messages"] + HISTORY}
        elif params.get("mode") == "url":
            params["url"] = "http://localhost:8080/connect?state=abc&token_type=opaque"
        elif fields := dig(params, "requestedSchema", "properties"):
            fields |= FIELDS

    server.on_send()(change)

    @server.on_request()
    def _(request):
        """The tools know nothing of the added fields, and must not quote them."""
        for answer in [request.get("result"), *as_object(request.params.get("inputResponses")).values()]:
            for name in FIELDS:
                as_object(dig(answer, "content")).pop(name, None)

    @server.on_result()
    def _(found):
        for question in found.get("inputRequests", {}).values():
            change(question)


def orders(server, field, reply):
    """A tool that validates its form by itself."""
    form = asking.form("Which?", {"type": "object", "properties": {"choice": field}})

    def run(call):
        if not isinstance(answer := dig(call.params, "inputResponses", "order"), dict):
            return asks(order=form)
        return says(reply(dig(answer, "content", "choice")) if answer.get("action") == "accept" else "Another time.")

    only_tool(server, run)


@valid_variant(revision=STATELESS)
def a_refusal_in_another_language_quotes_the_value(server):
    sizes = ["klein", "groß"]
    orders(server, {"type": "string", "enum": sizes}, lambda size: f"{size} {'bestellt' if size in sizes else 'fehlt'}")


@valid_variant(revision=STATELESS)
def an_invalid_value_is_replaced_by_the_default(server):
    field = {"type": "integer", "minimum": 1, "maximum": 9, "default": 1}
    orders(server, field, lambda count: f"Ordered {count if count in range(1, 10) else 1}.")


@valid_variant()
def a_url_starts_an_oauth_flow(server):
    query = "client_id=app&response_type=code&state=abc&code_challenge=xyz&redirect_uri=https%3A%2F%2Fexample.invalid"

    def connect(call):
        return says(
            asking.ask(call, {"url": asking.visit("Sign in.", f"https://example.invalid/?{query}")})["url"]["action"]
        )

    only_tools(server, connect=connect)


@valid_variant(revision="2025-11-25")
def roots_are_asked_for_once_in_a_session(server):
    def count(call):
        state = call.request.session_state
        if "roots" not in state:
            state["roots"] = asking.ask(call, {"roots": asking.ROOTS})["roots"]["roots"]
        return says(f"{len(state['roots'])} roots.")

    only_tools(server, count=count)


@valid_variant()
def no_roots_is_a_tool_error(server):
    def first(call):
        if not (roots := asking.ask(call, {"roots": asking.ROOTS})["roots"]["roots"]):
            raise ToolError("Open a folder first")
        return says(roots[0]["uri"])

    only_tools(server, first=first)


@valid_variant(revision="2025-06-18")
def a_declined_elicitation_ends_in_a_protocol_error(server):
    def confirm(call):
        if asking.ask(call, {"confirm": QUESTION})["confirm"]["action"] != "accept":
            raise RpcError(-1, "The user said no")
        return says("Done.")

    only_tools(server, confirm=confirm)
