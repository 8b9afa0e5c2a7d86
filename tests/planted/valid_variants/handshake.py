import os

from mcp_conformance.jsondata import dig
from mcp_conformance.reference.protocol import HANDSHAKE, SERVER_INFO, STATELESS
from tests.planted.harness import error, notification, valid_variant

SESSION = "2025-11-25"


@valid_variant(transport="stdio")
def talkative_opening(server):
    """Pings and logs before it is told to go on, refuses unknown versions, and advertises both eras."""
    server.on_result("server/discover")(lambda found: found | {"supportedVersions": [*HANDSHAKE, STATELESS]})
    server.on_result("ping")(lambda found: {"_meta": {"com.example/load": 0}})

    @server.on_request("initialize")
    def _(request):
        if isinstance(asked := request.params.get("protocolVersion"), str) and asked not in HANDSHAKE:
            return error(-32602, "Unsupported protocol version", {"supported": HANDSHAKE, "requested": asked})

    @server.on_result("initialize")
    def _(found, request):
        request.emit_after({"jsonrpc": "2.0", "id": "hello", "method": "ping"})
        request.emit_after(notification("notifications/message", {"level": "info", "data": "Ready"}))


@valid_variant(speaks=("2025-06-18", STATELESS))
def empty_list_for_a_feature_that_it_lacks(server):
    del server.capabilities["prompts"]
    server.prompts.clear()
    del server.tools["test_trigger_prompt_change"]

    @server.on_send("notifications/subscriptions/acknowledged")
    def _(message):
        message["params"]["notifications"].pop("promptsListChanged", None)


@valid_variant(speaks=("2024-11-05", "2025-03-26"))
def answers_every_host_with_an_older_revision(server):
    server.info |= {"title": "Älter", "build": 7}


@valid_variant(revision=SESSION)
def refuses_a_log_level_before_initialized(server):
    server.on_request("logging/setLevel")(lambda request: None if request.session.ready else error(-32600))


@valid_variant(revision=SESSION)
def offers_other_features_to_one_host(server):
    @server.on_result("initialize")
    def _(found, request):
        if dig(request.params, "clientInfo", "name") == "openai-mcp":
            found["capabilities"] = {"tools": {}, "experimental": {"openai/widgets": {}}}


@valid_variant(revision=SESSION)
def marks_results_of_both_eras_alike(server):
    server.on_result()(lambda found: {"resultType": "complete", "_meta": {SERVER_INFO: server.info}} | found)


@valid_variant(revision=STATELESS)
def refuses_a_version_that_is_no_date_as_invalid_params(server):
    @server.on_reply()
    def _(reply):
        requested = dig(reply, "error", "data", "requested")
        return error(-32602) if requested and len(requested) != len(STATELESS) else None


@valid_variant(speaks=(STATELESS,))
def names_its_versions_only_in_the_data_of_its_refusal(server):
    server.on_request("initialize")(lambda request: error(-32601, "No handshake", {"versions": [STATELESS]}))


@valid_variant(transport="stdio", revision=SESSION)
def version_is_negotiated_anew_by_each_initialize(server):
    server.on_request("initialize")(lambda request: setattr(request.session, "revision", ""))


@valid_variant(transport="stdio", revision=SESSION)
def second_initialize_ends_the_process(server):
    server.on_request("initialize")(lambda request: os._exit(1) if request.session.revision else None)
