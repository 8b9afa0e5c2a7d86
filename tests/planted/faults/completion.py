from mcp_conformance.jsondata import as_object, dig
from tests.planted.harness import error, fault, result

COMPLETE = "completion/complete"


@fault("completion/complete", outcome="failed", names="-32601")
def declared_but_not_served(server):
    del server.methods[COMPLETE]


@fault("completion/complete", outcome="failed", names="test://template/{id}/data", revision="2025-11-25")
def not_served_for_templates(server):
    @server.on_result(COMPLETE)
    def _(result, request):
        return error(-32601) if request.params["ref"]["type"] == "ref/resource" else None


@fault("completion/context", outcome="failed", names="`context`")
def context_needs_arguments(server):
    server.on_request(COMPLETE)(lambda request: error(-32602) if request.params.get("context") == {} else None)


@fault("completion/unsupported", outcome="warned", names=("-32601", "-32603"))
def undeclared_is_an_internal_error(server):
    del server.capabilities["completions"]
    server.on_result(COMPLETE)(lambda result: error(-32603))
    server.on_reply(COMPLETE)(lambda reply: error(-32603) if dig(reply, "error", "code") == -32602 else None)


@fault("completion/unknown-prompt", outcome="warned", names="prompt is unknown")
def unknown_prompt_has_no_values(server):
    @server.on_reply(COMPLETE)
    def _(reply):
        unknown = str(dig(reply, "error", "message")).startswith("Unknown prompt")
        return result({"completion": {"values": []}}) if unknown else None


@fault("completion/malformed-gets-nothing", outcome="failed", names="type of reference")
def any_reference_with_a_name_is_a_prompt(server):
    @server.on_request(COMPLETE)
    def _(request):
        if "name" in as_object(request.params.get("ref")):
            request.params["ref"]["type"] = "ref/prompt"


@fault("completion/incomplete", outcome="warned", names="no argument.value")
def missing_value_is_taken_as_empty(server):
    @server.on_request(COMPLETE)
    def _(request):
        as_object(request.params.get("argument")).setdefault("value", "")


@fault("completion/totals", outcome="warned", names="total is 1")
def total_is_less_than_the_values(server):
    server.on_result(COMPLETE)(lambda result: result["completion"].update(total=1))


@fault("completion/totals", outcome="warned", names="hasMore")
def has_more_is_false_with_more_to_come(server):
    server.on_result(COMPLETE)(lambda result: result["completion"].update(total=500))


@fault("completion/incomplete", outcome="warned", names=("no argument", "-32603"))
def missing_argument_is_an_internal_error(server):
    server.on_request(COMPLETE)(lambda request: None if "argument" in request.params else error(-32603))


@fault("completion/result-shape", outcome="failed", names="/completion/values")
def no_match_gives_null(server):
    @server.on_result(COMPLETE)
    def _(result, request):
        if not result["completion"]["values"] and request.params["argument"]["value"] == "no-such-value":
            result["completion"] = {"values": None}


@fault("completion/incomplete", outcome="warned", names="type of reference")
def unknown_reference_type_has_no_values(server):
    @server.on_request(COMPLETE)
    def _(request):
        if dig(request.params, "ref", "type") not in (None, "ref/prompt", "ref/resource"):
            return result({"completion": {"values": []}, "resultType": "complete"})
        return None


@fault("completion/no-placeholder", outcome="failed", names="`completion`", revision="2025-11-25")
def handler_is_a_placeholder(server):
    server.prompts.clear()
    server.templates.clear()
    server.on_request(COMPLETE)(lambda request: result({}))
