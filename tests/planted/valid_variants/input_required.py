import itertools
import os

from mcp_conformance.jsondata import dig
from mcp_conformance.reference import asking
from mcp_conformance.reference.protocol import CLIENT_INFO, STATELESS, RpcError
from tests.planted.faults.input_required import QUESTION, asks, is_answered, is_asking, only_tool, own_state, says
from tests.planted.harness import error, valid_variant


@valid_variant(revision=STATELESS)
def state_is_good_for_one_use_and_the_lists_change_over_time(server):
    unused, readings = set(), itertools.count()

    @server.on_request()
    def _(request):
        if isinstance(state := request.params.get("requestState"), str):
            if state not in unused:
                return error(-32602, "This state has been used")
            unused.discard(state)
            request.params["requestState"] = state.partition("~")[2]
        elif request.method == "prompts/list" and "cursor" not in request.params and next(readings) == 3:
            server.add_prompt("added_later")

    @server.on_reply()
    def _(reply):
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

    def pick(call):
        """Ends in an error for every made-up answer, which has nothing to do with capabilities."""
        asking.ask(call, {"confirm": QUESTION}, with_state=False)
        raise RpcError(-32602, "No such account")

    for run in (sign_in, book, guess):
        server.add_tool(run.__name__, run)
    server.add_prompt("pick", pick)
