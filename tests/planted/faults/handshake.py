from mcp_conformance.jsondata import dig
from mcp_conformance.reference.protocol import HANDSHAKE, SERVER_INFO, STATELESS, VERSION
from tests.planted.harness import DROP, Response, error, fault, notification, result

OLD = "2025-11-25"
ROOTS_REQUEST = {"jsonrpc": "2.0", "id": "early", "method": "roots/list"}


@fault("handshake/initialize", revision=OLD)
def unknown_client_capability_is_refused(server):
    @server.on_request("initialize")
    def _(request):
        if "com.example/custom" in (dig(request.params, "capabilities") or {}):
            return error(-32602)


@fault("handshake/unknown-version", revision=OLD)
@fault("handshake/unknown-version", revision=OLD, transport="stdio")
def any_version_is_echoed(server):
    server.on_result("initialize")(
        lambda found, request: found | {"protocolVersion": request.params["protocolVersion"]}
    )


@fault("handshake/version-real", revision=OLD)
def own_version_is_given_as_protocol_version(server):
    server.on_result("initialize")(lambda found: found | {"protocolVersion": "1.4.2"})


@fault("handshake/version-echoed", revision=OLD)
def advertised_version_is_not_agreed_to(server):
    server.on_result("server/discover")(lambda found: found | {"supportedVersions": [STATELESS, *HANDSHAKE]})
    server.on_result("initialize")(lambda found: found | {"protocolVersion": OLD})


@fault("handshake/version-latest", revision=OLD)
@fault("handshake/version-latest", revision=OLD, transport="stdio")
def fallback_is_the_oldest_version(server):
    @server.on_request("initialize")
    def _(request):
        if isinstance(asked := request.params.get("protocolVersion"), str) and asked not in HANDSHAKE:
            request.params["protocolVersion"] = HANDSHAKE[0]


@fault("handshake/version-respected", revision="2025-06-18")
def later_notification_is_sent(server):
    @server.on_result("ping")
    def _(result, request):
        request.emit(notification("notifications/elicitation/complete", {"elicitationId": "1"}))


@fault("handshake/quiet-before-initialized", revision=OLD, transport="stdio")
def roots_are_asked_for_at_once(server):
    @server.on_result("initialize")
    def _(found, request):
        if "roots" in request.params["capabilities"]:
            request.emit_after(ROOTS_REQUEST)


@fault("handshake/ping", revision=OLD)
def ping_is_unknown(server):
    del server.methods["ping"]


@fault("handshake/ping", revision=OLD)
def ping_with_params_is_refused(server):
    server.on_request("ping")(lambda request: error(-32602) if request.get("params") == {} else None)


@fault("handshake/ping-before-initialized", revision=OLD, transport="stdio")
def ping_waits_for_initialized(server):
    server.on_request("ping")(lambda request: None if request.session.ready else error(-32600))


@fault("handshake/ping-empty", revision=OLD)
def ping_says_pong(server):
    server.on_result("ping")(lambda found: {"pong": True})


@fault("handshake/survives-discover", transport="stdio", speaks=HANDSHAKE)
def exits_on_discover(server):
    server.on_request("server/discover")(lambda request: None if request.session.revision else server.crash(0))


@fault("handshake/discover")
@fault("handshake/discover", transport="stdio", speaks=(STATELESS,))
def discover_is_unknown(server):
    del server.methods["server/discover"]


@fault("handshake/discover", transport="stdio")
def discover_is_served_once(server):
    @server.on_request("server/discover")
    def _(request):
        if "id" in request and request.connection_state.setdefault("discovered", request["id"]) != request["id"]:
            return error(-32600)


def advertising(*versions):
    def install(server):
        server.on_result("server/discover")(lambda found: found | {"supportedVersions": list(versions)})

    return install


fault("handshake/supported-versions", name="own_version_is_not_advertised")(advertising(OLD))
fault("handshake/supported-versions", name="no_version_is_advertised")(advertising())
fault("handshake/supported-versions", name="handshake_is_advertised", speaks=(STATELESS,))(advertising(STATELESS, OLD))
fault("handshake/advertised-versions", name="refused_version_is_advertised")(advertising(STATELESS, "2099-01-01"))


def accept_version(request, when=lambda version: True):
    if isinstance(version := request.meta.get(VERSION), str) and when(version):
        request.meta[VERSION] = STATELESS


@fault("handshake/unsupported-version")
def one_method_skips_the_version_check(server):
    server.on_request("prompts/get")(lambda request: accept_version(request))


@fault("handshake/unsupported-version", transport="stdio")
def version_is_checked_until_a_good_request(server):
    @server.on_request()
    def _(request):
        accept_version(request, lambda version: request.connection_state.get("settled"))
        request.connection_state["settled"] = request.meta.get(VERSION) == STATELESS


@fault("handshake/unsupported-version")
def unsupported_version_is_invalid_params(server):
    server.on_reply()(lambda reply: error(-32602) if dig(reply, "error", "code") == -32022 else None)


@fault("handshake/malformed-version")
def version_is_matched_by_prefix(server):
    server.on_request()(lambda request: accept_version(request, lambda version: version.startswith(STATELESS)))


@fault("handshake/unsupported-version-first", transport="stdio")
def first_version_sticks(server):
    @server.on_request()
    def _(request):
        first = request.connection_state.setdefault("version", request.meta.get(VERSION))
        if first not in (None, STATELESS):
            request.meta[VERSION] = first


def changing_version_error(**data):
    def install(server):
        @server.on_reply()
        def _(reply):
            if dig(reply, "error", "code") == -32022:
                reply["error"]["data"] |= data

    return install


fault("handshake/unsupported-version-data", name="wrong_requested")(changing_version_error(requested=STATELESS))
fault("handshake/unsupported-version-data", name="nothing_supported")(changing_version_error(supported=[]))


@fault("handshake/server-info")
def one_method_omits_server_info(server):
    @server.on_result("tools/list")
    def _(found):
        found["_meta"].pop(SERVER_INFO)


@fault("handshake/initialize-names-versions", speaks=(STATELESS,))
@fault("handshake/initialize-names-versions", speaks=(STATELESS,), transport="stdio")
def initialize_is_refused_without_a_hint(server):
    server.on_request("initialize")(lambda request: error(-32601, "Method not found"))


def undeclaring(capability):
    def install(server):
        del server.capabilities[capability]

    return install


for feature in ("tools", "prompts", "resources"):
    fault("handshake/undeclared-list", name=f"{feature}_are_undeclared")(undeclaring(feature))
fault("handshake/undeclared-list", name="prompts_are_undeclared", revision=OLD)(undeclaring("prompts"))


@fault("handshake/undeclared-completions")
def completions_are_undeclared(server):
    del server.capabilities["completions"]
    server.on_request("completion/complete")(lambda request: result({"completion": {"values": ["paris"]}}))


@fault("handshake/any-client", revision=OLD, transport="stdio")
def client_without_capabilities_is_refused(server):
    server.on_request("initialize")(lambda request: None if request.params.get("capabilities") else error(-32602))


@fault("handshake/ping-while-asking", "errors/requests-answered", revision=OLD, transport="stdio")
def ping_is_lost_while_a_question_is_open(server):
    questions = []
    server.on_send("sampling/createMessage", "elicitation/create")(lambda message: questions.append(message))

    @server.on_request()
    def _(request):
        if not request.method:
            questions.clear()
        return DROP if questions and request.method == "ping" else None


@fault("handshake/unknown-version", revision=OLD, transport="stdio")
def any_older_date_is_agreed_to(server):
    @server.on_result("initialize")
    def _(found, request):
        found["protocolVersion"] = min(request.params["protocolVersion"], OLD)


@fault("handshake/any-client", speaks=("2025-06-18",), settings={"revisions": ()})
def newer_capabilities_are_refused(server):
    """The suite gets in only by falling back to an older revision."""
    server.on_request("initialize")(
        lambda request: error(-32603) if dig(request.params, "capabilities", "elicitation") else None
    )


@fault("handshake/any-client", speaks=("2025-06-18",), settings={"revisions": ()}, transport="stdio")
def newer_version_is_refused(server):
    server.on_request("initialize")(
        lambda request: None if request.params["protocolVersion"] == "2025-06-18" else error(-32602)
    )


@fault("handshake/host-openings", revision=OLD, transport="stdio")
def client_info_with_a_description_is_refused(server):
    server.on_request("initialize")(
        lambda request: error(-32603) if dig(request.params, "clientInfo", "description") else None
    )


@fault("handshake/host-openings", revision=OLD)
def one_user_agent_is_blocked(server):
    server.on_http_request()(
        lambda http: Response(403) if "python-httpx" in http.headers.get("user-agent", "") else None
    )


@fault("handshake/host-openings", revision=OLD, transport="stdio")
def early_log_level_breaks_the_session(server):
    @server.on_request("logging/setLevel", "tools/list")
    def _(request):
        if not request.session.ready:
            request.session_state["broken"] = True
        return error(-32602) if request.session_state.get("broken") else None


@fault("handshake/host-openings", speaks=HANDSHAKE, transport="stdio")
def initialize_must_be_the_first_request(server):
    @server.on_request("server/discover", "initialize")
    def _(request):
        return None if request.session_state.setdefault("first", request.method) == "initialize" else error(-32600)


@fault("handshake/host-openings", revision=OLD)
def tools_are_declared_only_to_clients_with_capabilities(server):
    @server.on_result("initialize")
    def _(found, request):
        if not request.params["capabilities"]:
            del found["capabilities"]["tools"]


@fault("handshake/host-openings", revision=OLD)
def lists_need_an_open_get_stream(server):
    listening = set()
    server.on_http_request()(
        lambda http: listening.add(http.headers.get("mcp-session-id")) if http.method == "GET" else None
    )
    server.on_request("tools/list")(
        lambda request: None if request.http.headers.get("mcp-session-id") in listening else error(-32600)
    )
