from mcp_conformance.jsondata import dig
from mcp_conformance.reference import asking
from mcp_conformance.reference.protocol import STATELESS
from tests.planted.faults.input_required import asks, only_tool, says
from tests.planted.harness import DROP, HANG, error, fault, notification, result

OLD = "2025-11-25"
SAMPLE, ELICIT = "sampling/createMessage", "elicitation/create"
VISITING = "test_elicitation_sep1034_defaults"


def with_a_visit(server):
    """Has a fixture ask for a visit, because other tools get too little time on a busy machine."""
    server.tools[VISITING].run = server.tools["show_terms"].run


def asking_with(method, mode=None, **members):
    """Lays members over the params of each such question, in either era."""

    def change(question):
        if question["method"] == method and question["params"].get("mode") == mode:
            question["params"] |= members

    def install(server):
        with_a_visit(server)
        server.on_send(method)(change)

        @server.on_result()
        def _(found):
            for question in found.get("inputRequests", {}).values():
                change(question)

    return install


def form_with(**fields):
    def install(server):
        @server.on_result()
        def _(found):
            for question in found.get("inputRequests", {}).values():
                if schema := dig(question, "params", "requestedSchema"):
                    schema["properties"] |= fields

    return install


def message(role, *content):
    return {"role": role, "content": list(content)}


TEXT = {"type": "text", "text": "Go on."}
USE = {"type": "tool_use", "id": "use-1", "name": "weather", "input": {}}
OUTCOME = {"type": "tool_result", "toolUseId": "use-1", "content": [], "structuredContent": {"degrees": "warm"}}
WEATHER = {
    "name": "weather",
    "inputSchema": {"type": "object"},
    "outputSchema": {"type": "object", "properties": {"degrees": {"type": "number"}}},
}
HISTORY = [message("user", TEXT), message("assistant", USE)]
QUESTIONS = [
    ("sampling-tools-declared", "tools_for_any_client", asking_with(SAMPLE, tools=[WEATHER])),
    ("sampling-context", "context_of_all_servers", asking_with(SAMPLE, includeContext="allServers")),
    ("sampling-results-alone", "mixed", asking_with(SAMPLE, messages=[*HISTORY, message("user", OUTCOME, TEXT)])),
    ("sampling-results-match", "no_result", asking_with(SAMPLE, messages=[*HISTORY, message("user", TEXT)])),
    ("sampling-results-match", "no_use", asking_with(SAMPLE, messages=[message("user", OUTCOME)])),
    (
        "sampling-structured-result",
        "result_breaks_its_schema",
        asking_with(SAMPLE, tools=[WEATHER], messages=[*HISTORY, message("user", OUTCOME)]),
    ),
    ("elicitation-no-links", "link_in_form", asking_with(ELICIT, message="Click https://example.invalid/terms first")),
    ("elicitation-https", "plain_http", asking_with(ELICIT, "url", url="http://example.invalid/terms")),
    ("elicitation-url-private", "token", asking_with(ELICIT, "url", url="https://example.invalid/?access_token=1")),
]
FINDINGS = {
    "tools_for_any_client": {"outcome": "failed", "names": "sampling.tools"},
    "context_of_all_servers": {"outcome": "warned", "names": "allServers"},
    "mixed": {"outcome": "failed", "names": "message 2 mixes"},
    "no_result": {"outcome": "failed", "names": "use-1"},
    "no_use": {"outcome": "failed", "names": "use-1"},
    "result_breaks_its_schema": {"outcome": "warned", "names": "structuredContent/degrees"},
    "link_in_form": {"outcome": "warned", "names": "link"},
    "plain_http": {"outcome": "warned", "names": "plain HTTP"},
    "token": {"outcome": "failed", "names": "access_token"},
}
for check, name, install in QUESTIONS:
    fault(f"client-features/{check}", name=name, revision=STATELESS, **FINDINGS[name])(install)
for check, name, install in (QUESTIONS[0], QUESTIONS[-1]):
    fault(f"client-features/{check}", name=name, revision=OLD, **FINDINGS[name])(install)

fault("client-features/elicitation-no-secrets", name="key_in_form", outcome="failed", names="githubAPIKey")(
    form_with(githubAPIKey={"type": "string"})
)
fault("client-features/elicitation-no-secrets", name="key_in_description", outcome="warned", names='"value"')(
    form_with(value={"type": "string", "description": "Paste your API key here"})
)
fault("client-features/elicitation-id-unique", name="fixed_id", revision=OLD, outcome="failed", names="elicitationId")(
    asking_with(ELICIT, "url", elicitationId="terms")
)


@fault("client-features/declared-capability", revision=OLD, outcome="failed", names="did not declare sampling")
@fault(
    "client-features/declared-capability",
    revision=OLD,
    transport="stdio",
    outcome="failed",
    names="did not declare sampling",
)
def sampling_is_assumed(server):
    server.on_result("initialize")(lambda found, request: request.session.capabilities.update(sampling={}))


@fault(
    "client-features/declared-capability",
    revision=OLD,
    transport="stdio",
    outcome="failed",
    names="did not declare roots",
)
def every_client_is_asked_for_roots(server):
    @server.on_request("notifications/initialized")
    def _(request):
        request.push({"jsonrpc": "2.0", "id": "roots", "method": "roots/list"})


@fault("client-features/other-client", revision=OLD, outcome="failed", names=("sep1034_defaults", "elicitation"))
@fault("client-features/other-mode-only", outcome="failed", names=("sep1034_defaults", "elicitation"))
def hangs_without_url_mode(server):
    with_a_visit(server)

    @server.on_request("tools/call")
    def _(request):
        if request.name == VISITING and request.call.capabilities.get("elicitation") == {}:
            return HANG


@fault("client-features/no-capabilities", revision=OLD, outcome="failed", names=("test_elicitation", "no capabilities"))
def hangs_without_elicitation(server):
    server.on_request("tools/call")(
        lambda request: HANG if request.name == "test_elicitation" and not request.call.capabilities else None
    )


@fault("client-features/elicitation-mode", revision=OLD, outcome="failed", names="form mode")
@fault("client-features/elicitation-mode", outcome="failed", names="form mode")
def any_mode_is_assumed(server):
    with_a_visit(server)

    @server.on_request("tools/call")
    def _(request):
        if isinstance(declared := request.call.capabilities.get("elicitation"), dict):
            declared.update(form={}, url={})


@fault("client-features/elicitation-refused", revision=OLD, outcome="warned", names=("-32603", "decline"))
def decline_is_read_as_content(server):
    @server.on_result("tools/call")
    def _(found):
        if dig(found, "content", 0, "text") == "The user did not go on.":
            return error(-32603, "Cannot read properties of undefined (reading 'name')")


@fault("client-features/form-data-validated", outcome="warned", names=("request_state", '"ok"'))
def form_data_is_used_unchecked(server):
    @server.on_request("tools/call")
    def _(request):
        if request.name == "test_input_required_result_request_state" and "inputResponses" in request.params:
            return result({"content": [{"type": "text", "text": f"Got {request.params['inputResponses']}"}]})


@fault("client-features/no-roots", outcome="warned", names=("list_roots", "empty list of roots"))
def first_root_is_assumed(server):
    @server.on_request("tools/call")
    def _(request):
        answers = request.params.get("inputResponses")
        if isinstance(answers, dict) and any(dig(answer, "roots") == [] for answer in answers.values()):
            return error(-32603, "list index out of range")


@fault("client-features/elicitation-complete", revision=OLD, outcome="failed", names="elicitationId")
def completion_of_an_unknown_elicitation(server):
    @server.on_result("tools/call")
    def _(found, request):
        if request.name == VISITING:
            request.emit(notification("notifications/elicitation/complete", {"elicitationId": "other"}))


@fault("client-features/elicitation-required-error", revision=OLD, outcome="failed", names="-32042")
def no_elicitation_is_demanded(server):
    server.on_request("tools/call")(
        lambda request: error(-32042, data={"elicitations": []}) if request.name == VISITING else None
    )


@fault("client-features/elicitation-mode", revision=OLD, transport="stdio", outcome="failed", names="form mode")
def forms_are_assumed(server):
    del server.tools["show_terms"]

    @server.on_request("tools/call")
    def _(request):
        if isinstance(declared := request.call.capabilities.get("elicitation"), dict):
            declared.update(form={})


@fault("client-features/sampling-results-match", revision=OLD, outcome="failed", names="use-1")
def history_is_broken_for_clients_with_tools(server):
    @server.on_send(SAMPLE)
    def _(question, request):
        if dig(request.call.capabilities, "sampling", "tools") is not None:
            question["params"]["messages"] = HISTORY


@fault(
    "client-features/client-error",
    revision=OLD,
    transport="stdio",
    outcome="failed",
    names=("no response", "with an error"),
)
def errors_of_the_client_are_not_read(server):
    server.on_request()(lambda request: DROP if "error" in request else None)


@fault("client-features/declared-capability", revision=OLD, outcome="failed", names="did not declare sampling")
def elicitation_is_taken_for_sampling(server):
    @server.on_result("initialize")
    def _(found, request):
        if "elicitation" in request.session.capabilities:
            request.session.capabilities.setdefault("sampling", {})


def _takes_any_size(server, reply):
    form = {"type": "object", "properties": {"size": {"type": "string", "enum": ["small", "large"]}}}

    def run(call):
        if not isinstance(answer := dig(call.params, "inputResponses", "order"), dict):
            return asks(order=asking.form("Which size?", form))
        return says(reply(dig(answer, "content", "size")) if answer.get("action") == "accept" else "Another time.")

    only_tool(server, run)


@fault("client-features/form-data-validated", outcome="warned", names=('"size"', "not offered"))
def choice_that_was_not_offered_is_used(server):
    _takes_any_size(server, lambda size: f"Ordered a {size} one.")


@fault("client-features/form-data-noticed", outcome="warned", names=('"size"', "not offered"))
def choice_that_was_not_offered_is_accepted(server):
    _takes_any_size(server, lambda size: "Ordered.")


@fault(
    "client-features/sampling-with-tools",
    transport="stdio",
    outcome="failed",
    names=("no response", "clientCapabilities"),
)
def sampled_reply_hangs_a_client_with_tools(server):
    @server.on_request("tools/call")
    def _(request):
        has_tools = dig(request.call.capabilities, "sampling", "tools") is not None
        return HANG if has_tools and dig(request.params, "inputResponses", "capital_question") else None


fault("client-features/elicitation-url-private", name="key_that_may_be_public", outcome="warned", names="api_key")(
    asking_with(ELICIT, "url", url="https://example.invalid/auth?api_key=public-app-id")
)
