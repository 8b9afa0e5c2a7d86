from mcp_conformance.reference.protocol import LOG_LEVEL, LOG_LEVELS, SUBSCRIPTION_ID
from tests.planted.harness import error, fault, notification, result

LOG = "notifications/message"
SESSION = "2025-11-25"


def log(level="emergency", **members):
    return notification(LOG, {"level": level, "data": "Planted.", **members})


@fault("logging/declared")
@fault("logging/declared", transport="stdio", revision=SESSION)
def logs_without_the_capability(server):
    del server.capabilities["logging"]


@fault("logging/set-level", revision=SESSION)
def set_level_is_missing(server):
    del server.methods["logging/setLevel"]


@fault("logging/set-level", revision=SESSION)
@fault("logging/request-level")
def one_level_is_unknown(server):
    @server.on_request()
    def _(request):
        return error(-32602) if "alert" in (request.params.get("level"), request.meta.get(LOG_LEVEL)) else None


@fault("logging/invalid-session-level", revision=SESSION)
def any_session_level_is_accepted(server):
    @server.on_request("logging/setLevel")
    def _(request):
        return None if request.params.get("level") in LOG_LEVELS else result({})


@fault("logging/invalid-request-level")
def prompts_ignore_an_unknown_level(server):
    @server.on_request("prompts/get")
    def _(request):
        request.meta.pop(LOG_LEVEL, None)


@fault("logging/level-respected", revision=SESSION)
@fault("logging/level-respected", transport="stdio", revision=SESSION)
def session_level_is_ignored(server):
    @server.on_result("logging/setLevel")
    def _(result, request):
        request.session.log_level = "info"


@fault("logging/level-respected")
@fault("logging/level-respected", transport="stdio")
def notice_is_taken_for_info(server):
    @server.on_request()
    def _(request):
        if request.meta.get(LOG_LEVEL) == "notice":
            request.meta[LOG_LEVEL] = "info"


@fault("logging/opt-in")
@fault("logging/opt-in", transport="stdio")
def level_outlasts_its_request(server):
    last = {}

    @server.on_request("tools/call")
    def _(request):
        if request.meta.get(LOG_LEVEL) in LOG_LEVELS:
            last[LOG_LEVEL] = request.meta[LOG_LEVEL]
        elif last:
            request.meta.setdefault(LOG_LEVEL, last[LOG_LEVEL])


@fault("logging/request-scoped")
@fault("logging/opt-in", transport="stdio")
def log_follows_the_response(server):
    @server.on_result("tools/call")
    def _(result, request):
        if LOG_LEVEL in request.meta:
            request.emit_after(log())


@fault("logging/request-scoped", transport="stdio")
def logs_go_to_subscriptions(server):
    @server.on_result("subscriptions/listen")
    def _(result, request):
        request.emit(log(_meta={SUBSCRIPTION_ID: request.id}))


@fault("logging/no-credentials")
def log_holds_a_token(server):
    @server.on_send(LOG)
    def _(message):
        message["params"]["data"] = {"upstream": "Bearer " + "dummy0" * 5}


@fault("logging/invalid-request-level")
def level_in_capitals_is_accepted(server):
    @server.on_request()
    def _(request):
        if isinstance(level := request.meta.get(LOG_LEVEL), str):
            request.meta[LOG_LEVEL] = level.lower()


@fault("logging/request-scoped")
@fault("logging/request-scoped", transport="stdio")
def subscription_with_a_level_gets_logs(server):
    @server.on_send("notifications/subscriptions/acknowledged")
    def _(message, request):
        if LOG_LEVEL in request.meta:
            request.emit(message)
            return log(_meta={SUBSCRIPTION_ID: request.id})


@fault("logging/level-respected", transport="stdio")
def last_of_many_tools_logs_warnings_as_errors(server):
    server.tools.clear()
    for name in "abcdefg":
        server.add_tool(name)

    @server.on_result("tools/call")
    def _(result, request):
        if request.name == "g" and request.meta.get(LOG_LEVEL) in ("debug", "error"):
            request.emit(log("warning"))


@fault("logging/level-respected")
def reads_log_whatever_the_level(server):
    @server.on_result("resources/read")
    def _(result, request):
        if LOG_LEVEL in request.meta:
            request.emit(log("debug"))


@fault("logging/invalid-session-level", revision=SESSION)
def missing_level_is_accepted(server):
    server.on_request("logging/setLevel")(lambda request: None if "level" in request.params else result({}))


@fault("logging/no-credentials")
def log_holds_a_password(server):
    @server.on_send(LOG)
    def _(message):
        message["params"]["data"] = {"user": "ada", "password": "dummy0dummy0"}


@fault("logging/no-credentials", headers={"X-Api-Key": "plain-words-that-look-harmless"})
def log_holds_a_header(server):
    @server.on_send(LOG)
    def _(message, request):
        message["params"]["data"] = f"called with {request.http.headers['x-api-key']}"
