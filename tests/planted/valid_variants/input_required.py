import itertools
import os

from mcp_conformance.jsondata import dig
from mcp_conformance.reference import asking, request_state
from mcp_conformance.reference.protocol import CLIENT_INFO, STATELESS, RpcError, ToolError
from tests.planted.faults.input_required import (
    NAME_FORM,
    QUESTION,
    TEXT_ARGUMENT,
    asks,
    is_answered,
    is_asking,
    only_tool,
    own_state,
    says,
)
from tests.planted.harness import error, result, valid_variant


@valid_variant(revision=STATELESS)
def state_is_good_for_one_use_and_the_lists_change_over_time(server):
    unused, readings = set(), itertools.count()

    @server.on_request()
    def _(request):
        if isinstance(state := request.params.get("requestState"), str):
            if state not in unused:
                return error(-32602, "This state has been used")
            request.params["requestState"] = state.partition("~")[2]
        elif request.method == "prompts/list" and "cursor" not in request.params and next(readings) == 3:
            server.add_prompt("added_later")

    @server.on_reply()
    def _(reply, request):
        if "result" in reply:
            unused.discard(str(dig(request.original, "params", "requestState")))
        if is_asking(reply) and "requestState" in reply["result"]:
            reply["result"]["requestState"] = f"{os.urandom(8).hex()}~{reply['result']['requestState']}"
            unused.add(reply["result"]["requestState"])


@valid_variant(transport="stdio", revision=STATELESS)
def flows_ignore_their_state_wait_for_a_page_or_work_once(server):
    own_state(server)
    only_tool(
        server, lambda call: says(os.urandom(4).hex()) if is_answered(call) else asks('{"a":1}', confirm=QUESTION)
    )
    server.add_tool("whoami", lambda call: says(str(dig(call.meta, CLIENT_INFO, "name"))))
    server.add_tool("poll", lambda call: asks("waiting"))
    booked = []

    def sign_in(call):
        page = asking.visit("Sign in.", "https://planted.invalid/sign-in")
        if asking.missing_capability(call, page) or dig(call.params, "inputResponses", "page", "action") == "decline":
            return says("Not signed in.")
        return asks(page=page)

    def book(call):
        asking.ask(call, {"confirm": QUESTION}, with_state=False)
        booked.append(call.id)
        return says("Booked.") | {"isError": len(booked) > 1}

    def guess(call):
        """Dislikes every made-up answer, but lets the user leave."""
        if (
            asking.missing_capability(call, QUESTION)
            or dig(call.params, "inputResponses", "confirm", "action") == "cancel"
        ):
            return says("Another time.")
        return asks(confirm=QUESTION)

    for run in (sign_in, book, guess):
        server.add_tool(run.__name__, run)


def confirms(call):
    """With the reference server's signed state."""
    answer = asking.ask(call, {"confirm": QUESTION})["confirm"]
    return says("Done." if answer["action"] == "accept" else "Another time.")


def with_bad_state(server, respond):
    only_tool(server, confirms)

    @server.on_reply("tools/call")
    def _(reply, request):
        if "requestState was altered" in str(dig(reply, "error", "message")):
            return result(respond(request))


@valid_variant(revision=STATELESS)
def bad_state_is_a_tool_error(server):
    with_bad_state(server, lambda request: says("Please start again.") | {"isError": True})


@valid_variant(revision=STATELESS)
def bad_state_starts_the_flow_over(server):
    def first_round(request):
        state = request_state.seal(request.call)
        return {"resultType": "input_required", "inputRequests": {"confirm": QUESTION}, "requestState": state}

    with_bad_state(server, first_round)


@valid_variant(revision=STATELESS)
def state_is_opaque(server):
    only_tool(server, confirms, inputSchema=TEXT_ARGUMENT)

    @server.on_request("tools/call")
    def _(request):
        if isinstance(state := request.params.get("requestState"), str):
            request.params["requestState"] = state[::-1]

    @server.on_result("tools/call")
    def _(outcome):
        if "requestState" in outcome:
            outcome["requestState"] = outcome["requestState"][::-1]


@valid_variant(revision=STATELESS)
def state_is_a_handle_to_shared_storage(server):
    stored = set()
    own_state(server)

    def run(call):
        if call.request.state is not None and str(call.request.state) not in stored:
            raise RpcError(-32602, "Unknown handle")
        if call.request.state and is_answered(call):
            return says("Done.")
        stored.add(handle := os.urandom(8).hex())
        return asks(handle, confirm=QUESTION)

    only_tool(server, run)


@valid_variant(revision=STATELESS)
def first_round_only_asks_for_a_retry(server):
    def run(call):
        return confirms(call) if "requestState" in call.params else asks(request_state.seal(call))

    only_tool(server, run)


@valid_variant(revision=STATELESS)
def each_question_has_a_new_key(server):
    def run(call):
        answers = [each for key, each in call.params.get("inputResponses", {}).items() if key.startswith("q-")]
        return says("Done.") if any(dig(each, "action") for each in answers) else asks(**{f"q-{call.id}": QUESTION})

    only_tool(server, run)


@valid_variant(revision=STATELESS)
def twelve_questions_come_one_at_a_time(server):
    def run(call):
        for number in range(12):
            asking.ask(call, {f"question-{number}": QUESTION})
        return says("Done.")

    only_tool(server, run)


@valid_variant(revision=STATELESS)
def a_refusal_is_an_error_of_the_application(server):
    def run(call):
        if asking.ask(call, {"confirm": QUESTION})["confirm"]["action"] != "accept":
            raise RpcError(4001, "Internal error: the answer is undefined")
        return says("Done.")

    only_tool(server, run)


@valid_variant(revision=STATELESS)
def a_declined_question_comes_again(server):
    def run(call):
        if dig(call.params, "inputResponses", "confirm", "action") == "decline":
            del call.params["inputResponses"]["confirm"]
        return confirms(call)

    only_tool(server, run)


@valid_variant(revision=STATELESS)
def an_unknown_action_counts_as_a_refusal(server):
    only_tool(server, confirms)

    @server.on_request("tools/call")
    def _(request):
        if dig(request.params, "inputResponses", "confirm", "action") not in (None, "accept", "cancel"):
            request.params["inputResponses"]["confirm"] = {"action": "decline"}


@valid_variant(revision=STATELESS, settings={"calls": ("all",)})
def a_tool_that_writes_works_once(server):
    names = set()

    def run(call):
        name = dig(asking.ask(call, {"name": NAME_FORM}), "name", "content", "name")
        if name in names:
            raise ToolError("That name is taken")
        names.add(name)
        return says("Registered.")

    only_tool(server, run, annotations=None, inputSchema=TEXT_ARGUMENT)


@valid_variant(revision=STATELESS, settings={"calls": ("all",)})
def a_guest_book_shows_earlier_answers(server):
    names = []

    def run(call):
        names.append(str(dig(asking.ask(call, {"name": NAME_FORM}), "name", "content", "name")))
        return says(", ".join(names))

    only_tool(server, run, annotations=None)
