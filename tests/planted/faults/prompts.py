from mcp_conformance.jsondata import dig
from tests.planted.harness import error, fault, result

WITH_ARGUMENTS = "test_prompt_with_arguments"


@fault("prompts/list", outcome="failed", names=("prompts/list", "-32601"))
def declared_but_not_listed(server):
    del server.methods["prompts/list"]


@fault("prompts/get", outcome="failed", names=("prompts/get", "-32601"))
def listed_but_never_served(server):
    del server.methods["prompts/get"]


@fault("prompts/listed-usable", outcome="warned", names="arg1 is required")
def required_argument_is_listed_as_optional(server):
    @server.on_listed(WITH_ARGUMENTS)
    def _(entry):
        for argument in entry["arguments"]:
            del argument["required"]


@fault("prompts/arguments-optional", outcome="warned", names="without that member")
def absent_arguments_are_an_internal_error(server):
    @server.on_result("prompts/get")
    def _(result, request):
        return None if "arguments" in request.params else error(-32603)


def on_unknown(server, answer):
    @server.on_reply("prompts/get")
    def _(reply):
        return answer if str(dig(reply, "error", "message")).startswith("Unknown prompt") else None


@fault("prompts/unknown-prompt", outcome="warned", names=("no-such-prompt", "-32603"))
def unknown_prompt_is_an_internal_error(server):
    on_unknown(server, error(-32603))


@fault(
    "prompts/unknown-prompt",
    outcome="warned",
    names=("no-such-prompt", "a result"),
    transport="stdio",
    revision="2025-11-25",
)
def unknown_prompt_has_no_messages(server):
    on_unknown(server, result({"messages": []}))


@fault("prompts/missing-argument", outcome="warned", names="no arg2")
def second_argument_is_not_checked(server):
    @server.on_request("prompts/get")
    def _(request):
        if request.name == WITH_ARGUMENTS and "arg1" in request.arguments:
            request.arguments.setdefault("arg2", "undefined")


@fault("prompts/missing-argument", outcome="warned", names="no arguments")
def absent_arguments_are_not_checked(server):
    @server.on_request("prompts/get")
    def _(request):
        if request.name == WITH_ARGUMENTS:
            request.params.setdefault("arguments", {"arg1": "", "arg2": ""})


@fault("prompts/mistyped-argument", outcome="warned", names="arg1 as a number")
def any_value_becomes_text(server):
    @server.on_request("prompts/get")
    def _(request):
        request.arguments.update({name: str(value) for name, value in request.arguments.items()})


@fault("prompts/unique-names", outcome="warned", names="test_simple_prompt")
def two_prompts_share_a_name(server):
    @server.on_listed("test_prompt_with_image")
    def _(entry):
        entry["name"] = "test_simple_prompt"


@fault("prompts/unique-names", outcome="warned", names=("compare", '"text"'))
def two_arguments_share_a_name(server):
    server.add_prompt("compare", arguments=[{"name": "text"}, {"name": "text"}])


def embed(server, **fields):
    content = {"type": "resource", "resource": {"uri": "test://static-text", "text": "A.", **fields}}
    server.add_prompt("embeds", {"messages": [{"role": "user", "content": content}]})


@fault("prompts/embedded-mime-type", outcome="failed", names=("embeds", "no mimeType"))
def embedded_resource_has_no_type(server):
    embed(server)


@fault("prompts/embedded-mime-type", outcome="failed", names=("embeds", '"text"'))
def embedded_resource_has_half_a_type(server):
    embed(server, mimeType="text")


@fault("prompts/optional-means-optional", outcome="warned", names=("essay", "not marked as required"))
def optional_argument_is_needed(server):
    arguments = [{"name": "topic", "required": True}, {"name": "tone"}]
    server.add_prompt("essay", {"messages": []}, arguments=arguments)

    @server.on_result("prompts/get")
    def _(found, request):
        if request.name == "essay" and "tone" not in request.arguments:
            return error(-32603)


@fault("prompts/result-shape", outcome="failed", names=("essay", '"system"'))
def optional_argument_adds_a_system_message(server):
    def run(call):
        role = "system" if "tone" in call.arguments else "user"
        return {"messages": [{"role": role, "content": {"type": "text", "text": "Write."}}]}

    server.add_prompt("essay", run, arguments=[{"name": "tone"}])


@fault("prompts/mistyped-argument", outcome="warned", names="arguments as an array")
def arguments_that_are_no_object_are_dropped(server):
    @server.on_request("prompts/get")
    def _(request):
        if isinstance(request.params.get("arguments"), list):
            del request.params["arguments"]


@fault("prompts/listed-usable", outcome="warned", names=("triage", "No such role"), settings={"calls": ("all",)})
def prompt_always_fails(server):
    server.add_tool("erase", annotations=None)
    server.add_prompt("triage", arguments=[{"name": "topic", "required": True}])
    server.on_request("prompts/get")(lambda request: error(0, "No such role") if request.name == "triage" else None)


@fault("prompts/result-shape", outcome="failed", names="prompts/get p2:")
def one_of_many_prompts_is_malformed(server):
    for number in range(60):
        server.add_prompt(f"p{number}", {"messages": "none"} if number == 2 else None)
