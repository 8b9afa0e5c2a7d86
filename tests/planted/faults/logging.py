from mcp_conformance.reference.protocol import LOG_LEVEL, LOG_LEVELS, SUBSCRIPTION_ID
from tests.planted.harness import error, fault, notification, result

LOG = "notifications/message"
SESSION = "2025-11-25"


def log(level="emergency", **members):
    return notification(LOG, {"level": level, "data": "Planted.", **members})


@fault("logging/declared", outcome="failed", names=("logging capability", "notifications/message"))
@fault(
    "logging/declared",
    transport="stdio",
    revision=SESSION,
    outcome="failed",
    names=("logging capability", "notifications/message"),
)
def logs_without_the_capability(server):
    del server.capabilities["logging"]


@fault("logging/set-level", revision=SESSION, outcome="failed", names=("debug", "-32601"))
def set_level_is_missing(server):
    del server.methods["logging/setLevel"]


@fault("logging/set-level", revision=SESSION, outcome="failed", names=("alert", "logging/setLevel"))
@fault("logging/request-level", outcome="warned", names=("alert", "prompts/get"))
def one_level_is_unknown(server):
    @server.on_request()
    def _(request):
        return error(-32602) if "alert" in (request.params.get("level"), request.meta.get(LOG_LEVEL)) else None


@fault("logging/invalid-session-level", revision=SESSION, outcome="warned", names=("verbose", "-32602"))
def any_session_level_is_accepted(server):
    @server.on_request("logging/setLevel")
    def _(request):
        return None if request.params.get("level") in LOG_LEVELS else result({})


@fault("logging/invalid-request-level", outcome="warned", names=("the level verbose", "prompts/get"))
def prompts_ignore_an_unknown_level(server):
    @server.on_request("prompts/get")
    def _(request):
        request.meta.pop(LOG_LEVEL, None)


@fault("logging/level-respected", revision=SESSION, outcome="warned", names=("emergency", "notifications/message"))
@fault(
    "logging/level-respected",
    transport="stdio",
    revision=SESSION,
    outcome="warned",
    names=("emergency", "notifications/message"),
)
def session_level_is_ignored(server):
    @server.on_result("logging/setLevel")
    def _(result, request):
        request.session.log_level = "info"


@fault("logging/level-respected", outcome="warned", names=("notice and", "notifications/message"))
@fault("logging/level-respected", transport="stdio", outcome="warned", names=("notice and", "notifications/message"))
def notice_is_taken_for_info(server):
    @server.on_request()
    def _(request):
        if request.meta.get(LOG_LEVEL) == "notice":
            request.meta[LOG_LEVEL] = "info"


@fault("logging/opt-in", outcome="failed", names=("set no log level", "notifications/message"))
@fault(
    "logging/opt-in",
    transport="stdio",
    outcome="failed",
    names=("no request with a log level", "notifications/message"),
)
def level_outlasts_its_request(server):
    last = {}

    @server.on_request("tools/call")
    def _(request):
        if request.meta.get(LOG_LEVEL) in LOG_LEVELS:
            last[LOG_LEVEL] = request.meta[LOG_LEVEL]
        elif last:
            request.meta.setdefault(LOG_LEVEL, last[LOG_LEVEL])


@fault("logging/request-scoped", outcome="failed", names=("after the response", "notifications/message"))
@fault(
    "logging/opt-in",
    transport="stdio",
    outcome="failed",
    names=("no request with a log level", "notifications/message"),
)
def log_follows_the_response(server):
    @server.on_result("tools/call")
    def _(result, request):
        if LOG_LEVEL in request.meta:
            request.emit_after(log())


@fault(
    "logging/request-scoped", transport="stdio", outcome="failed", names=("on a subscription", "notifications/message")
)
def logs_go_to_subscriptions(server):
    @server.on_result("subscriptions/listen")
    def _(result, request):
        request.emit(log(_meta={SUBSCRIPTION_ID: request.id}))


@fault("logging/no-credentials", outcome="warned", names="bearer token")
def log_holds_a_token(server):
    @server.on_send(LOG)
    def _(message):
        message["params"]["data"] = {"upstream": "Bearer " + "dummy0" * 5}


@fault("logging/invalid-request-level", outcome="warned", names="the level INFO")
def level_in_capitals_is_accepted(server):
    @server.on_request()
    def _(request):
        if isinstance(level := request.meta.get(LOG_LEVEL), str):
            request.meta[LOG_LEVEL] = level.lower()


@fault("logging/request-scoped", outcome="failed", names=("on a subscription", "notifications/message"))
@fault(
    "logging/request-scoped", transport="stdio", outcome="failed", names=("on a subscription", "notifications/message")
)
def subscription_with_a_level_gets_logs(server):
    @server.on_send("notifications/subscriptions/acknowledged")
    def _(message, request):
        if LOG_LEVEL in request.meta:
            request.emit(message)
            return log(_meta={SUBSCRIPTION_ID: request.id})


@fault("logging/level-respected", transport="stdio", outcome="warned", names=("error and", "notifications/message"))
def last_of_many_tools_logs_warnings_as_errors(server):
    server.tools.clear()
    for name in "abcdefg":
        server.add_tool(name)

    @server.on_result("tools/call")
    def _(result, request):
        if request.name == "g" and request.meta.get(LOG_LEVEL) in ("debug", "error"):
            request.emit(log("warning"))


@fault("logging/level-respected", outcome="warned", names=("alert", "notifications/message"))
def reads_log_whatever_the_level(server):
    @server.on_result("resources/read")
    def _(result, request):
        if LOG_LEVEL in request.meta:
            request.emit(log("debug"))


@fault("logging/invalid-session-level", revision=SESSION, outcome="warned", names=("names no level", "-32602"))
def missing_level_is_accepted(server):
    server.on_request("logging/setLevel")(lambda request: None if "level" in request.params else result({}))


@fault("logging/no-credentials", outcome="warned", names="password")
def log_holds_a_password(server):
    @server.on_send(LOG)
    def _(message):
        message["params"]["data"] = {"user": "ada", "password": "dummy0dummy0"}


@fault(
    "logging/no-credentials",
    headers={"X-Api-Key": "plain-words-that-look-harmless"},
    outcome="failed",
    names="X-Api-Key",
)
def log_holds_a_header(server):
    @server.on_send(LOG)
    def _(message, request):
        message["params"]["data"] = f"called with {request.http.headers['x-api-key']}"
