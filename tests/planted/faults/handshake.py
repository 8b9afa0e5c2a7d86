from mcp_conformance.jsondata import dig
from mcp_conformance.reference.protocol import HANDSHAKE, SERVER_INFO, STATELESS, VERSION
from tests.planted.harness import DROP, Response, error, fault, notification, result

OLD = "2025-11-25"
ROOTS_REQUEST = {"jsonrpc": "2.0", "id": "early", "method": "roots/list"}


@fault("handshake/initialize", revision=OLD, outcome="failed", names="initialize")
def unknown_client_capability_is_refused(server):
    @server.on_request("initialize")
    def _(request):
        if "com.example/custom" in (dig(request.params, "capabilities") or {}):
            return error(-32602)


@fault("handshake/unknown-version", revision=OLD, outcome="failed", names=("2099-01-01", "initialize"))
@fault(
    "handshake/unknown-version", revision=OLD, transport="stdio", outcome="failed", names=("2099-01-01", "initialize")
)
def any_version_is_echoed(server):
    server.on_result("initialize")(
        lambda found, request: found | {"protocolVersion": request.params["protocolVersion"]}
    )


@fault("handshake/version-real", revision=OLD, outcome="failed", names=('"1.4.2"', "initialize"))
def own_version_is_given_as_protocol_version(server):
    server.on_result("initialize")(lambda found: found | {"protocolVersion": "1.4.2"})


@fault("handshake/version-echoed", revision=OLD, outcome="failed", names=("asked for 2025-06-18", "initialize"))
def advertised_version_is_not_agreed_to(server):
    server.on_result("server/discover")(lambda found: found | {"supportedVersions": [STATELESS, *HANDSHAKE]})
    server.on_result("initialize")(lambda found: found | {"protocolVersion": OLD})


@fault("handshake/version-latest", revision=OLD, outcome="warned", names=("offered 2024-11-05", "initialize"))
@fault(
    "handshake/version-latest",
    revision=OLD,
    transport="stdio",
    outcome="warned",
    names=("offered 2024-11-05", "initialize"),
)
def fallback_is_the_oldest_version(server):
    @server.on_request("initialize")
    def _(request):
        if isinstance(asked := request.params.get("protocolVersion"), str) and asked not in HANDSHAKE:
            request.params["protocolVersion"] = HANDSHAKE[0]


@fault("handshake/version-respected", revision="2025-06-18", outcome="failed", names="elicitation")
def later_notification_is_sent(server):
    @server.on_result("ping")
    def _(result, request):
        request.emit(notification("notifications/elicitation/complete", {"elicitationId": "1"}))


@fault(
    "handshake/quiet-before-initialized",
    revision=OLD,
    transport="stdio",
    outcome="warned",
    names=("before the client sent", "roots/list"),
)
def roots_are_asked_for_at_once(server):
    @server.on_result("initialize")
    def _(found, request):
        if "roots" in request.params["capabilities"]:
            request.emit_after(ROOTS_REQUEST)


@fault("handshake/ping", revision=OLD, outcome="failed", names=("-32601", "ping"))
def ping_is_unknown(server):
    del server.methods["ping"]


@fault("handshake/ping", revision=OLD, outcome="failed", names=("empty object", "ping"))
def ping_with_params_is_refused(server):
    server.on_request("ping")(lambda request: error(-32602) if request.get("params") == {} else None)


@fault(
    "handshake/ping-before-initialized",
    revision=OLD,
    transport="stdio",
    outcome="failed",
    names=("ping", "before notifications/initialized"),
)
def ping_waits_for_initialized(server):
    server.on_request("ping")(lambda request: None if request.session.ready else error(-32600))


@fault("handshake/ping-empty", revision=OLD, outcome="failed", names=("pong", "ping"))
def ping_says_pong(server):
    server.on_result("ping")(lambda found: {"pong": True})


@fault("handshake/survives-discover", transport="stdio", speaks=HANDSHAKE, outcome="warned", names="exited with status")
def exits_on_discover(server):
    server.on_request("server/discover")(lambda request: None if request.session.revision else server.crash(0))


@fault("handshake/survives-discover", speaks=HANDSHAKE, launched=True, outcome="warned", names="served nothing after")
def discover_stops_the_http_server_for_good(server):
    broken = []

    @server.on_http_request()
    def _(http):
        broken.extend([None] * (dig(http.message, "method") == "server/discover"))
        return Response(500) if broken else None


@fault("handshake/discover", outcome="failed", names="-32601")
@fault("handshake/discover", transport="stdio", speaks=(STATELESS,), outcome="failed", names="-32601")
def discover_is_unknown(server):
    del server.methods["server/discover"]


@fault("handshake/discover", transport="stdio", outcome="failed", names="server/discover")
def discover_is_served_once(server):
    @server.on_request("server/discover")
    def _(request):
        if "id" in request and request.connection_state.setdefault("discovered", request["id"]) != request["id"]:
            return error(-32600)


def advertising(*versions):
    def install(server):
        server.on_result("server/discover")(lambda found: found | {"supportedVersions": list(versions)})

    return install


fault("handshake/supported-versions", name="own_version_is_not_advertised", outcome="failed", names="lacks 2026-07-28")(
    advertising(OLD)
)
fault("handshake/supported-versions", name="no_version_is_advertised", outcome="failed", names="lacks 2026-07-28")(
    advertising()
)
fault(
    "handshake/supported-versions",
    name="handshake_is_advertised",
    speaks=(STATELESS,),
    outcome="failed",
    names="has 2025-11-25",
)(advertising(STATELESS, OLD))
fault(
    "handshake/advertised-versions",
    name="refused_version_is_advertised",
    outcome="failed",
    names=("2099-01-01", "-32022"),
)(advertising(STATELESS, "2099-01-01"))


def accept_version(request, when=lambda version: True):
    if isinstance(version := request.meta.get(VERSION), str) and when(version):
        request.meta[VERSION] = STATELESS


@fault("handshake/unsupported-version", outcome="failed", names="prompts/get in 2099-01-01")
def one_method_skips_the_version_check(server):
    server.on_request("prompts/get")(lambda request: accept_version(request))


@fault("handshake/unsupported-version", transport="stdio", outcome="failed", names="server/discover in 2099-01-01")
def version_is_checked_until_a_good_request(server):
    @server.on_request()
    def _(request):
        accept_version(request, lambda version: request.connection_state.get("settled"))
        request.connection_state["settled"] = request.meta.get(VERSION) == STATELESS


@fault("handshake/unsupported-version", outcome="failed", names=("server/discover in 2099-01-01", "-32022"))
def unsupported_version_is_invalid_params(server):
    server.on_reply()(lambda reply: error(-32602) if dig(reply, "error", "code") == -32022 else None)


@fault("handshake/malformed-version", outcome="failed", names="2026-07-28-draft")
def version_is_matched_by_prefix(server):
    server.on_request()(lambda request: accept_version(request, lambda version: version.startswith(STATELESS)))


@fault("handshake/unsupported-version-first", transport="stdio", outcome="failed", names=("the retry", "-32022"))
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


fault("handshake/unsupported-version-data", name="wrong_requested", outcome="failed", names="data.requested")(
    changing_version_error(requested=STATELESS)
)
fault("handshake/unsupported-version-data", name="nothing_supported", outcome="failed", names="lacks 2026-07-28")(
    changing_version_error(supported=[])
)


@fault("handshake/server-info", outcome="warned", names=("serverInfo", "tools/list"))
def one_method_omits_server_info(server):
    @server.on_result("tools/list")
    def _(found):
        found["_meta"].pop(SERVER_INFO)


@fault(
    "handshake/initialize-names-versions",
    speaks=(STATELESS,),
    outcome="warned",
    names=("no supported version", "-32601"),
)
@fault(
    "handshake/initialize-names-versions",
    speaks=(STATELESS,),
    transport="stdio",
    outcome="warned",
    names=("no supported version", "-32601"),
)
def initialize_is_refused_without_a_hint(server):
    server.on_request("initialize")(lambda request: error(-32601, "Method not found"))


def undeclaring(capability):
    def install(server):
        del server.capabilities[capability]

    return install


for feature in ("tools", "prompts", "resources"):
    fault("handshake/undeclared-list", name=f"{feature}_are_undeclared", outcome="failed", names="does not declare")(
        undeclaring(feature)
    )
fault(
    "handshake/undeclared-list",
    name="prompts_are_undeclared",
    revision=OLD,
    outcome="failed",
    names=("no prompts capability", "does not declare"),
)(undeclaring("prompts"))


@fault("handshake/undeclared-completions", outcome="failed", names=("completion/complete", "does not declare"))
def completions_are_undeclared(server):
    del server.capabilities["completions"]
    server.on_request("completion/complete")(lambda request: result({"completion": {"values": ["paris"]}}))


@fault(
    "handshake/any-client", revision=OLD, transport="stdio", outcome="failed", names=("capabilities {}", "initialize")
)
def client_without_capabilities_is_refused(server):
    server.on_request("initialize")(lambda request: None if request.params.get("capabilities") else error(-32602))


@fault(
    "handshake/ping-while-asking",
    "errors/requests-answered",
    revision=OLD,
    transport="stdio",
    outcome="warned",
    names=("yet to answer", "ping"),
)
def ping_is_lost_while_a_question_is_open(server):
    questions = []
    server.on_send("sampling/createMessage", "elicitation/create")(lambda message: questions.append(message))

    @server.on_request()
    def _(request):
        if not request.method:
            questions.clear()
        return DROP if questions and request.method == "ping" else None


@fault(
    "handshake/unknown-version", revision=OLD, transport="stdio", outcome="failed", names=("1999-01-01", "initialize")
)
def any_older_date_is_agreed_to(server):
    @server.on_result("initialize")
    def _(found, request):
        found["protocolVersion"] = min(request.params["protocolVersion"], OLD)


@fault(
    "handshake/any-client",
    speaks=("2025-06-18",),
    settings={"revisions": ()},
    outcome="failed",
    names=("elicitation", "initialize"),
)
def newer_capabilities_are_refused(server):
    """The suite gets in only by falling back to an older revision."""
    server.on_request("initialize")(
        lambda request: error(-32603) if dig(request.params, "capabilities", "elicitation") else None
    )


@fault(
    "handshake/any-client",
    speaks=("2025-06-18",),
    settings={"revisions": ()},
    transport="stdio",
    outcome="warned",
    names=("no offer", "initialize"),
)
def newer_version_is_refused(server):
    server.on_request("initialize")(
        lambda request: None if request.params["protocolVersion"] == "2025-06-18" else error(-32602)
    )


@fault(
    "handshake/host-openings", revision=OLD, transport="stdio", outcome="failed", names=("Claude Code", "initialize")
)
def client_info_with_a_description_is_refused(server):
    server.on_request("initialize")(
        lambda request: error(-32603) if dig(request.params, "clientInfo", "description") else None
    )


@fault("handshake/host-openings", revision=OLD, outcome="failed", names=("Claude", "initialize"))
def one_user_agent_is_blocked(server):
    server.on_http_request()(
        lambda http: Response(403) if "python-httpx" in http.headers.get("user-agent", "") else None
    )


@fault("handshake/host-openings", revision=OLD, transport="stdio", outcome="failed", names=("VS Code", "tools/list"))
def early_log_level_breaks_the_session(server):
    @server.on_request("logging/setLevel", "tools/list")
    def _(request):
        if not request.session.ready:
            request.session_state["broken"] = True
        return error(-32602) if request.session_state.get("broken") else None


@fault(
    "handshake/host-openings",
    speaks=HANDSHAKE,
    transport="stdio",
    outcome="warned",
    names=("the Python SDK", "server/discover first"),
)
def initialize_must_be_the_first_request(server):
    @server.on_request("server/discover", "initialize")
    def _(request):
        return None if request.session_state.setdefault("first", request.method) == "initialize" else error(-32600)


@fault("handshake/host-openings", revision=OLD, outcome="warned", names="the Python SDK")
def tools_are_declared_only_to_clients_with_capabilities(server):
    @server.on_result("initialize")
    def _(found, request):
        if not request.params["capabilities"]:
            del found["capabilities"]["tools"]


@fault("handshake/host-openings", revision=OLD, outcome="failed", names=("VS Code", "tools/list"))
def lists_need_an_open_get_stream(server):
    listening = set()
    server.on_http_request()(
        lambda http: listening.add(http.headers.get("mcp-session-id")) if http.method == "GET" else None
    )
    server.on_request("tools/list")(
        lambda request: None if request.http.headers.get("mcp-session-id") in listening else error(-32600)
    )


@fault(
    "handshake/host-openings",
    speaks=("2025-06-18",),
    revision="2025-06-18",
    outcome="warned",
    names=("Hermes Agent", "MCP-Protocol-Version"),
)
def version_header_is_checked_before_negotiation(server):
    server.on_http_request()(
        lambda http: Response(400) if http.headers.get("mcp-protocol-version") == "2025-11-25" else None
    )


@fault("handshake/any-client", outcome="warned", names=("2025-11-25", "HTTP 500"), speaks=["2025-06-18"])
def newer_version_causes_a_server_error(server):
    @server.on_http_request()
    def _(http):
        is_known = b'"initialize"' not in http.body or b"2025-06-18" in http.body
        return None if is_known else Response(500)


@fault(
    "handshake/unknown-version", revision=OLD, transport="stdio", outcome="failed", names=("1999-01-01", "initialize")
)
def an_older_date_is_agreed_to_and_the_first_version_is_kept(server):
    server.on_request("initialize")(lambda request: request.connection_state.get("answer"))

    @server.on_result("initialize")
    def _(found, request):
        found["protocolVersion"] = min(request.params["protocolVersion"], OLD)
        request.connection_state.setdefault("answer", result(found))


@fault(
    "handshake/unknown-version", revision=OLD, transport="stdio", outcome="failed", names=("2025-08-15", "initialize")
)
def any_date_in_its_range_is_agreed_to_whenever_it_is_asked(server):
    server.on_request("initialize")(lambda request: setattr(request.session, "revision", ""))

    @server.on_result("initialize")
    def _(found, request):
        if HANDSHAKE[0] <= (asked := request.params["protocolVersion"]) <= OLD:
            found["protocolVersion"] = asked
