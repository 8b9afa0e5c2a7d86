import os

from mcp_conformance.jsondata import dig
from mcp_conformance.reference import protocol
from mcp_conformance.reference.protocol import CAPABILITIES, CLIENT_INFO, LOG_LEVEL, STATELESS, VERSION
from tests.planted.faults.input_required import QUESTION, asks, is_answered, is_asking, only_tool, says
from tests.planted.harness import DROP, error, fault, result


def _answers_missing_capability(check, name, replacement, outcome="failed", names="-32021"):
    @fault(check, name=name, outcome=outcome, names=names)
    def plant(server):
        @server.on_reply("tools/call")
        def _(reply):
            if dig(reply, "error", "code") == protocol.MISSING_CAPABILITY:
                return replacement


_answers_missing_capability("statelessness/missing-capability", "missing_capability_is_invalid_params", error(-32602))
_answers_missing_capability("statelessness/missing-capability-fixture", "fixture_does_without", result(says("Done.")))
_answers_missing_capability(
    "statelessness/missing-capability-not-tool-error",
    "missing_capability_is_a_tool_error",
    result(says("No forms.") | {"isError": True}),
    outcome="warned",
)
for _name, _data in {
    "required_capabilities_are_left_out": None,
    "required_capabilities_are_a_list": {"requiredCapabilities": ["sampling"]},
    "required_capabilities_are_empty": {"requiredCapabilities": {}},
    "required_capabilities_are_always_sampling": {"requiredCapabilities": {"sampling": {}}},
}.items():
    _answers_missing_capability(
        "statelessness/missing-capability-data", _name, error(-32021, data=_data), names="requiredCapabilities"
    )


@fault("statelessness/capabilities-not-carried", transport="stdio", outcome="failed", names="declares no capabilities")
@fault("statelessness/capabilities-not-carried", outcome="failed", names="declares no capabilities")
def capabilities_pile_up_on_a_connection(server):
    @server.on_request()
    def _(request):
        if isinstance(declared := request.meta.get(CAPABILITIES), dict):
            known = request.connection_state.setdefault("capabilities", {})
            known.update(declared)
            declared.update(known)


@fault("statelessness/capabilities-not-carried", outcome="failed", names=("-32021", "earlier request"))
def first_capabilities_stay(server):
    @server.on_request()
    def _(request):
        if CAPABILITIES in request.meta:
            first = request.connection_state.setdefault("capabilities", request.meta[CAPABILITIES])
            request.meta[CAPABILITIES] = first


def _carries(check, name, key, **where):
    names = "protocol version" if key == VERSION else key.partition("/")[2]

    @fault(check, name=name, outcome="failed", names=names, **where)
    def plant(server):
        server.add_tool("whoami", lambda call: says(str(dig(call.meta, CLIENT_INFO, "name"))))

        @server.on_request()
        def _(request):
            if key in request.meta:
                request.connection_state[key] = request.meta[key]
            elif key in request.connection_state and "_meta" in request.params:
                request.meta[key] = request.connection_state[key]


_carries("statelessness/log-level-not-carried", "log_level_stays", LOG_LEVEL)
_carries("statelessness/identity-not-carried", "client_info_stays", CLIENT_INFO, transport="stdio")
_carries("statelessness/capabilities-required", "capabilities_stay", CAPABILITIES, transport="stdio")
_carries("statelessness/meta-not-carried", "version_stays", VERSION, transport="stdio")
_carries("statelessness/meta-required-over-http", "version_stays", VERSION)
_carries(
    "statelessness/version-required-on-stdio", "sole_version_stays", VERSION, transport="stdio", speaks=[STATELESS]
)


@fault("statelessness/version-not-carried", transport="stdio", outcome="failed", names=("2099-01-01", "-32022"))
def version_is_checked_only_until_one_is_good(server):
    @server.on_request()
    def _(request):
        if request.meta.get(VERSION) == STATELESS:
            request.connection_state["settled"] = True
        elif VERSION in request.meta and request.connection_state.get("settled"):
            request.meta[VERSION] = STATELESS


@fault("statelessness/version-required-over-http", outcome="failed", names=("prompts/list", "protocol version"))
def prompt_list_assumes_the_version(server):
    @server.on_request("prompts/list")
    def _(request):
        if CAPABILITIES in request.meta:
            request.meta.setdefault(VERSION, STATELESS)


@fault("statelessness/client-info-optional", outcome="warned", names=("resources/read", "clientInfo"))
def reading_needs_client_info(server):
    @server.on_request("resources/read")
    def _(request):
        if CLIENT_INFO not in request.meta:
            return error(-32602)


@fault("statelessness/any-request-first", transport="stdio", outcome="failed", names=("tools/call", "first request"))
def calls_wait_for_discovery(server):
    @server.on_request()
    def _(request):
        if request.method == "tools/call" and not request.connection_state:
            return error(-32600, "Not initialized")
        request.connection_state["opened"] = True


@fault("statelessness/id-reuse", transport="stdio", outcome="warned", names="id was used before")
def ids_are_remembered(server):
    seen = set()

    @server.on_request()
    def _(request):
        if "id" in request and repr(request.id) in seen:
            return error(-32600, "Duplicate id")
        seen.add(repr(request.id))


@fault("statelessness/removed-methods", outcome="warned", names=("ping", "-32601"))
def ping_is_still_served(server):
    @server.on_request("ping")
    def _(request):
        return result({})


@fault("statelessness/no-server-requests", outcome="failed", names="roots/list")
def call_asks_for_roots_by_request(server):
    @server.on_request("tools/call")
    def _(request):
        if request.name == "test_simple_text":
            request.emit({"jsonrpc": "2.0", "id": f"roots-{request.id}", "method": "roots/list"})


@fault("statelessness/lists-agree", transport="stdio", outcome="failed", names=("prompts/list", "unlocked"))
@fault("statelessness/lists-agree-when-new", outcome="failed", names=("prompts/list", "unlocked"))
def call_unlocks_a_prompt_for_its_connection(server):
    server.add_prompt("unlocked")

    @server.on_request("tools/call")
    def _(request):
        request.connection_state["called"] = True

    @server.on_listed("unlocked")
    def _(entry, request):
        return None if request.connection_state.get("called") else DROP


@fault("statelessness/lists-unchanged-by-requests", outcome="failed", names="tools/list changed")
def each_call_renames_a_tool(server):
    calls = []
    server.add_tool("recent", annotations=None)

    @server.on_request("tools/call")
    def _(request):
        calls.append(request.id)

    @server.on_listed("recent")
    def _(entry):
        entry["name"] = f"recent_{len(calls)}"


@fault("statelessness/lists-ignore-client-info", outcome="warned", names=("another name", "for_one_host"))
def one_host_gets_another_tool(server):
    server.add_tool("for_one_host")

    @server.on_listed("for_one_host")
    def _(entry, request):
        return None if "claude" in str(request.meta.get(CLIENT_INFO)) else DROP


@fault(
    "statelessness/cursor-on-any-connection", transport="stdio", outcome="warned", names=("cursor", "another process")
)
def cursors_live_in_the_process(server):
    issued = set()

    @server.on_reply("tools/list")
    def _(reply, request):
        if "cursor" in request.params and str(request.params["cursor"]) not in issued:
            return error(-32602, "Unknown cursor")
        issued.add(dig(reply, "result", "nextCursor") or "")


@fault("statelessness/answers-not-remembered", transport="stdio", outcome="warned", names=("quote", "has answered"))
def connection_remembers_an_answer(server):
    def run(call):
        if is_answered(call):
            call.request.connection_state["answers"] = call.request.connection_state.get("answers", 0) + 1
        # It takes a few, so that the tool is first seen to ask.
        remembered = call.request.connection_state.get("answers", 0) > 2
        return says("Done.") if is_answered(call) or remembered else asks(confirm=QUESTION)

    only_tool(server, run)


@fault("statelessness/explicit-state", transport="stdio", outcome="failed", names=("quote", "only on the connection"))
def connection_knows_that_it_asked(server):
    def run(call):
        if is_answered(call) and call.request.connection_state.get("asked"):
            return says("Done.")
        call.request.connection_state["asked"] = True
        return asks(confirm=QUESTION)

    only_tool(server, run)


def seals_with_a_key_of_its_own(server, applies=lambda request: True):
    key = os.urandom(4).hex()

    @server.on_request()
    def _(request):
        state = request.params.get("requestState")
        if isinstance(state, str) and "~" in state:
            maker, _, request.params["requestState"] = state.partition("~")
            if maker != key:
                return error(-32602, "Invalid or expired requestState")

    @server.on_reply()
    def _(reply, request):
        if is_asking(reply) and "requestState" in reply["result"] and applies(request):
            reply["result"]["requestState"] = f"{key}~{reply['result']['requestState']}"


@fault(
    "statelessness/retry-on-any-instance",
    "statelessness/retry-after-restart",
    transport="stdio",
    outcome="warned",
    names=("requestState", "another process"),
)
def each_process_has_its_own_key(server):
    seals_with_a_key_of_its_own(server)


@fault("statelessness/round-robin", transport="stdio", outcome="warned", names=("multi_round", "requestState"))
def second_round_of_one_tool_stays_in_its_process(server):
    seals_with_a_key_of_its_own(
        server, lambda request: request.name.endswith("multi_round") and "inputResponses" in request.params
    )


@fault("statelessness/lists-ignore-client-info", outcome="warned", names=("clientInfo", "test_simple_prompt"))
def nameless_client_gets_fewer_prompts(server):
    server.on_listed("test_simple_prompt")(lambda entry, request: None if CLIENT_INFO in request.meta else DROP)


@fault("errors/mistyped-capabilities", outcome="warned", names="server/discover")
def null_capabilities_are_taken_as_none(server):
    @server.on_request()
    def _(request):
        if request.meta.get(CAPABILITIES, {}) is None:
            request.meta[CAPABILITIES] = {}


@fault("handshake/unsupported-version", transport="stdio", speaks=[STATELESS], outcome="failed", names="2025-06-18")
def one_older_version_is_served(server):
    @server.on_request()
    def _(request):
        if request.meta.get(VERSION) == "2025-06-18":
            request.meta[VERSION] = STATELESS


@fault("errors/invalid-request", transport="stdio", outcome="warned", names="id is a boolean")
def true_is_taken_for_an_integer_id(server):
    server.on_line()(lambda line: line.replace(b'"id":true', b'"id":"was true"'))
    server.on_bytes()(lambda data: data.replace(b'"was true"', b"true"))


@fault("statelessness/retry-meta-checked", outcome="failed", names="clientCapabilities")
def retries_need_no_capabilities(server):
    @server.on_request()
    def _(request):
        if "inputResponses" in request.params:
            request.meta.setdefault("io.modelcontextprotocol/clientCapabilities", {"elicitation": {}})


@fault("statelessness/any-request-first", transport="stdio", outcome="failed", names=("prompts/get", "first request"))
def prompts_are_loaded_by_their_list(server):
    @server.on_request("prompts/get", "prompts/list")
    def _(request):
        if request.method == "prompts/get" and not request.connection_state:
            return error(-32602, "Unknown prompt")
        request.connection_state["listed"] = True


def fails_only_as_the_first_request(method):
    @fault(
        "statelessness/any-request-first",
        name=f"{method.replace('/', '_')}_fails_as_the_first_request",
        transport="stdio",
        outcome="failed",
        names=(method, "first request"),
    )
    def _(server):
        @server.on_request()
        def _(request):
            is_first = not request.connection_state
            request.connection_state["opened"] = True
            return error(-32600, "Not initialized") if is_first and request.method == method else None


for method in ("prompts/get", "resources/read", "resources/list", "completion/complete"):
    fails_only_as_the_first_request(method)
