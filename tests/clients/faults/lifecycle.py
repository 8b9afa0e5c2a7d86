"""Faults in how a client opens a connection, chooses a revision, keeps a session and shuts down."""

import signal
import subprocess
from contextlib import suppress

from mcp_conformance.reference.client.client import INFO, Client
from mcp_conformance.reference.client.protocol import (
    PREFIX,
    ClientError,
    ResponseLostError,
    ResponseTimeoutError,
    RpcError,
    SessionExpiredError,
)
from mcp_conformance.reference.client.stdio import Stdio
from mcp_conformance.reference.client.web import Http
from tests.clients.changes import refuse_if, with_meta, without
from tests.clients.harness import NEW, OLD, HangsError, fault


def initialize_message(client):
    return client.message("initialize", {"protocolVersion": OLD, "capabilities": {}, "clientInfo": INFO})


def by_order(original, request, message):
    """Takes the second response, whatever its id, as the one after that to initialize."""
    seen = vars(original.__self__).setdefault("seen", [])
    seen.append(message)
    return len(seen) > 1


@fault("handshake/first", "failed", "tools/list", Client.initialize)
def skips_the_handshake(original, revision):
    original.__self__.offered = {"tools": {}}


@fault("handshake/waits", "warned", "tools/list", Client.initialize, over="stdio", by="handshake/slow-server")
@fault("handshake/slow-server", "warned", "0.2 s", Client.initialize, {Stdio.is_response_to: by_order}, over="stdio")
def does_not_wait_for_initialize(original, revision):
    original.__self__.offered = {"tools": {}}
    original.__self__.transport.send(initialize_message(original.__self__))


@fault("handshake/initialized", "failed", "notifications/initialized", Client.notify)
def never_says_initialized(original, method, params=None):
    pass


@fault("handshake/initialized", "warned", "more than once", Client.notify)
def says_initialized_twice(original, method, params=None):
    original(method, params)
    original(method, params)


@fault("handshake/known-version", "warned", "1.0", Client.initialize)
def offers_its_own_version_number(original, revision):
    original("1.0")


@fault("handshake/refused", "failed", "initialize got an error", Client.initialize)
def ignores_a_refusal(original, revision):
    with suppress(RpcError):
        original(revision)
    original.__self__.offered = {"tools": {}}


@fault("handshake/unknown-revision", "warned", "1999-01-01", Client.agree)
def accepts_any_revision(original, revision):
    return revision


@fault("handshake/older-revision", "warned", "2025-06-18", Client.agree)
def keeps_its_own_revision(original, revision):
    return OLD


@fault("handshake/no-tools", "warned", "no tools capability", Client.require)
def ignores_the_capabilities(original, capability):
    pass


@fault("handshake/capabilities", "failed", "prompts", Client.list_tools)
def lists_undeclared_prompts(original):
    with suppress(RpcError):
        original.__self__.request("prompts/list")
    return original()


@fault("handshake/capabilities", "failed", "roots.listChanged", Client.list_tools)
def announces_roots_undeclared(original):
    original.__self__.notify("notifications/roots/list_changed")
    return original()


@fault("handshake/version-respected", "failed", "tasks/list", Client.list_tools, revision="2025-06-18")
def lists_tasks_in_an_older_revision(original):
    with suppress(RpcError):
        original.__self__.request("tasks/list")
    return original()


@fault("tasks/negotiated", "failed", "tasks.requests.tools.call", Client.complete)
def always_asks_for_a_task(original, method, params):
    return original(method, params | {"task": {}})


@fault("versions/several-listed", "warned", "supportedVersions", Client.discover, revision=NEW)
def takes_the_first_listed_version(original):
    refuse_if(original.__self__.request("server/discover")["supportedVersions"][0] != NEW)


@fault("versions/retries", "warned", "-32022", Client.discover, revision=NEW)
def does_not_retry_a_version(original):
    original.__self__.request("server/discover")


@fault("versions/no-stdio-fallback", "warned", "-32022", Client.means_older_server, revision=NEW, over="stdio")
@fault("versions/no-fallback", "warned", "-32022", Client.means_older_server, revision=NEW)
def falls_back_on_any_error(original, error):
    return True


@fault("versions/probes", "warned", "server/discover", Client.discover, revision=NEW, over="stdio")
def does_not_probe(original):
    pass


@fault("versions/stdio-fallback", "failed", "-32602", Client.means_older_server, revision=NEW, over="stdio")
@fault("versions/http-fallback", "warned", "HTTP 400 with no body", Client.means_older_server, revision=NEW)
def falls_back_only_on_method_not_found(original, error):
    return error.code == -32601


@fault("versions/remembers-era", "warned", "2026-07-28", Client.message, revision=NEW)
def keeps_the_new_meta_after_falling_back(original, method, params):
    message = original(method, params)
    return message if method == "initialize" else with_meta(message, **{PREFIX + "protocolVersion": NEW})


@fault("sessions/id", "failed", "notifications/initialized", Http.headers)
def omits_the_session_from_notifications(original, verb, message):
    headers = original(verb, message)
    return headers if "id" in (message or {}) else without(headers, "Mcp-Session-Id")


@fault("sessions/id", "failed", "not the server's", Http.headers, by="sessions/any-characters")
def lowers_the_session_id(original, verb, message):
    return {name: value.lower() for name, value in original(verb, message).items()}


@fault("sessions/any-characters", "failed", "punctuation", Client.list_tools)
def wants_a_plain_session_id(original):
    refuse_if(not original.__self__.transport.session.isalnum())
    return original()


@fault("sessions/any-characters", "failed", "punctuation", Http.headers)
def drops_a_session_id_with_punctuation(original, verb, message):
    headers = original(verb, message)
    return headers if original.__self__.session.isalnum() else without(headers, "Mcp-Session-Id")


@fault("sessions/any-characters", "failed", "288 characters", Http.headers)
def cuts_a_long_session_id(original, verb, message):
    return {name: value[:255] for name, value in original(verb, message).items()}


@fault("sessions/none", "failed", "no Mcp-Session-Id", Client.list_tools)
def requires_a_session(original):
    refuse_if(not original.__self__.transport.session)
    return original()


@fault("sessions/no-invented-id", "failed", "undefined", Http.headers, by="sessions/none")
def sends_undefined_as_session(original, verb, message):
    return ({"Mcp-Session-Id": "undefined"} if original.__self__.revision else {}) | original(verb, message)


@fault("sessions/expiry", "failed", "404", Http.refusal)
def takes_404_for_any_error(original, response):
    return ClientError(f"HTTP {response.status}")


@fault("sessions/id", "failed", "not the server's", Http.headers, by="sessions/expiry")
@fault("sessions/fresh-start", "failed", "initialize", Http.headers, by="sessions/expiry")
def keeps_the_first_session_id(original, verb, message):
    headers, members = original(verb, message), vars(original.__self__)
    if "Mcp-Session-Id" in headers:
        members.setdefault("first", headers["Mcp-Session-Id"])
    return headers | ({"Mcp-Session-Id": members["first"]} if "first" in members else {})


@fault("sessions/delete", "warned", "DELETE", Http.close)
def never_deletes(original):
    pass


@fault("sessions/delete-refused", "warned", "405", Http.close)
def fails_when_delete_is_refused(original):
    with original.__self__.open("DELETE") as response:
        refuse_if(response.status != 200)


@fault("failures/error-response", "warned", "-32603", Client.call_tool)
@fault("failures/http-error", "warned", "HTTP 500", Client.call_tool)
def hangs_after_an_error(original, name, arguments):
    try:
        return original(name, arguments)
    except RpcError:
        raise HangsError from None


@fault("failures/other-errors", "warned", "code 42", Client.call_tool)
def waits_on_after_an_error_that_it_does_not_know(original, name, arguments):
    try:
        return original(name, arguments)
    except RpcError as error:
        if error.code == 42:
            raise HangsError from None
        raise


@fault("failures/dead-stream", "warned", "did nothing more", Client.call_tool)
@fault("failures/server-exits", "warned", "did nothing more", Client.call_tool, over="stdio")
def waits_for_a_lost_response(original, name, arguments):
    try:
        return original(name, arguments)
    except ResponseLostError:
        raise HangsError from None


@fault("failures/dead-stream", "warned", "status 0", Client.call_tool)
def takes_a_lost_response_for_an_empty_one(original, name, arguments):
    with suppress(ResponseLostError):
        return original(name, arguments)


@fault("failures/cancels", "warned", "notifications/cancelled", Client.cancel, timeout=1)
@fault("failures/cancels-on-stdio", "warned", "cancelled", Client.cancel, timeout=2, revision=NEW, over="stdio")
def times_out_silently(original, request):
    pass


@fault("stdio/closes-stdin", "warned", "signal", Stdio.shut_down, over="stdio")
def terminates_without_closing_stdin(original, process):
    process.send_signal(signal.SIGTERM)
    process.wait()
    process.stdin.close()


@fault("stdio/closes-stdin", "warned", "signal", Stdio.shut_down, over="stdio")
def kills_right_after_closing_stdin(original, process):
    process.stdin.close()
    process.kill()
    process.wait()


@fault("stdio/ends-server", "warned", "did not end it", Stdio.shut_down, over="stdio", quiet=2)
def waits_for_the_server_for_ever(original, process):
    process.stdin.close()
    process.wait()


@fault("stdio/restarts", "warned", "start it again", Client.request, over="stdio", revision=NEW)
@fault("sse/reissues", "warned", "tools/list", Client.request, revision=NEW)
def never_sends_again(original, method, params=None):
    return original.__self__.exchange(method, params or {})


@fault("sse/reissues", "warned", "new id", Http.request, revision=NEW)
def sends_again_with_the_same_id(original, message):
    with suppress(ResponseLostError):
        return original(message)
    return original(message)


@fault("stdio/ends-server", "warned", "SIGKILL", Stdio.shut_down, over="stdio", quiet=2)
def never_kills(original, process):
    process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(0.5)
    process.terminate()
    process.wait()


@fault("stdio/terminates-first", "warned", "SIGTERM", Stdio.shut_down, over="stdio")
def kills_without_terminating(original, process):
    process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(0.5)
    process.kill()
    process.wait()


@fault("failures/initialize-not-cancelled", "failed", "initialize", Client.cancel, timeout=1)
def cancels_any_request(original, request):
    original(request | {"method": ""})


@fault("versions/silent-server", "failed", "timed out", Client.discover, revision=NEW, over="stdio", timeout=3)
def takes_a_silent_probe_for_a_failure(original):
    try:
        original()
    except ResponseTimeoutError as error:
        raise ClientError(error) from None


@fault("versions/none-listed", "warned", "only a version from the future", Client.discover, revision=NEW)
def ignores_the_listed_versions(original):
    original.__self__.request("server/discover")


@fault("sessions/bounded-renewal", "warned", "after 25", Client.request)
def renews_its_session_for_ever(original, method, params=None):
    while True:
        try:
            return original(method, params)
        except SessionExpiredError:
            original.__self__.initialize(OLD)
