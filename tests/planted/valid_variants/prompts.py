from mcp_conformance.jsondata import dig
from tests.planted.harness import error, valid_variant

STATELESS = "2026-07-28"


def message(content, role="user"):
    return {"role": role, "content": content}


def without_tools(server):
    server.tools.clear()


@valid_variant(revision=STATELESS)
def prompts_of_every_form(server):
    without_tools(server)
    server.add_prompt("empty", {"messages": []}, arguments=[])
    server.add_prompt("Révision du code", {"messages": [message({"type": "text", "text": ""}, "assistant")]})
    link = {"type": "resource_link", "uri": "test://static-text", "name": "text"}
    server.add_prompt("linked", {"messages": [message(link)]}, arguments=[{"name": "tone", "required": False}])


@valid_variant(revision=STATELESS)
def embedded_type_has_parameters(server):
    without_tools(server)
    resource = {"uri": "test://static-text", "mimeType": "text/plain; charset=utf-8", "text": "A."}
    server.add_prompt("embeds", {"messages": [message({"type": "resource", "resource": resource})]})


@valid_variant(revision=STATELESS)
def only_suggested_values_are_accepted(server):
    without_tools(server)
    server.add_prompt("weather", arguments=[{"name": "city", "required": True}])

    @server.on_result("prompts/get")
    def _(found, request):
        return (
            error(-32602, "No such city") if request.name == "weather" and request.arguments["city"] != "Oslo" else None
        )

    @server.on_result("completion/complete")
    def _(found, request):
        if dig(request.params, "ref", "name") == "weather":
            found["completion"] = {"values": ["Oslo"]}


@valid_variant(revision="2025-11-25")
def made_up_optional_value_is_refused(server):
    without_tools(server)
    server.add_prompt("essay", arguments=[{"name": "language"}])

    @server.on_result("prompts/get")
    def _(found, request):
        return error(-32602, "No such language") if "language" in request.arguments else None


@valid_variant(revision=STATELESS)
def a_prompt_is_withdrawn_after_it_was_listed(server):
    without_tools(server)
    server.add_prompt("offer")

    @server.on_request("prompts/get")
    def _(request):
        if request.name == "offer":
            server.prompts.pop("offer", None)
