from mcp_conformance.reference import asking
from tests.planted.harness import error, fault

BOTH_ERAS = {"revisions": ("2025-11-25", "2026-07-28")}
CONFIRM = {"sure": asking.form("Are you sure?", {"type": "object", "properties": {"sure": {"type": "boolean"}}})}


def says(text, **members):
    return {"content": [{"type": "text", "text": text}], **members}


def asks_in_one_era(server, *, stateless):
    def run(call):
        if call.stateless != stateless:
            return says("The client cannot be asked", isError=True)
        asking.ask(call, CONFIRM)
        return says("Confirmed.")

    server.tools.clear()
    server.add_tool("confirm", run)


@fault(
    "migration/works-in-both-eras",
    outcome="warned",
    names=("confirm", "cannot be asked", "elicitation/create", "input-required result"),
    settings=BOTH_ERAS,
)
def tool_asks_only_with_a_request(server):
    asks_in_one_era(server, stateless=False)


@fault(
    "migration/works-in-both-eras",
    outcome="warned",
    names=("confirm", "send its question as a request"),
    revision="2025-11-25",
    settings=BOTH_ERAS,
)
def tool_asks_only_with_an_input_required_result(server):
    asks_in_one_era(server, stateless=True)


@fault("migration/works-in-both-eras", outcome="warned", names=("test://cart", "No session"), settings=BOTH_ERAS)
def resource_needs_a_session(server):
    server.add_resource("test://cart")

    @server.on_result("resources/read")
    def _(found, request):
        return error(-32603, "No session") if request.name == "test://cart" and request.stateless else None
