from mcp_conformance.jsondata import dig
from mcp_conformance.spec.revisions import STATELESS
from tests.planted.harness import Response, error, valid_variant

NEWEST = STATELESS[-1]
VERSION = "mcp-protocol-version"


@valid_variant(revision=NEWEST)
def gateway_refuses_with_a_bare_status(server):
    @server.on_http_response()
    def _(response):
        if b"-32020" in response.body:
            return Response(400, {"via": "1.1 gateway", "content-type": "text/html"}, b"<h1>Bad Request</h1>")
        response.headers["via"] = "1.1 gateway"
        return None


@valid_variant(revision=NEWEST)
def http_parser_refuses_bytes_outside_ascii(server):
    server.on_http_request()(lambda http: None if "".join(http.headers.values()).isascii() else Response(400))


@valid_variant(revision=NEWEST)
def proxy_drops_empty_headers_and_adds_its_own(server):
    @server.on_http_request()
    def _(http):
        kept = {name: value for name, value in http.headers.items() if value}
        http.headers = kept | {"x-forwarded-for": "192.0.2.1", "mcp-param-zone": "north"}


@valid_variant(revision=NEWEST)
def unsupported_version_is_noticed_before_the_mismatch(server):
    @server.on_request()
    def _(request):
        asked = request.http.headers.get(VERSION, NEWEST)
        if request.stateless and asked != NEWEST and "id" in request:
            return error(-32022, "Unsupported version", {"supported": [NEWEST], "requested": asked})
        return None


@valid_variant(revision=NEWEST)
def request_without_a_version_is_taken_for_an_older_one(server):
    @server.on_http_request()
    def _(http):
        if (
            VERSION not in http.headers
            and dig(http.message, "params", "_meta")
            and "mcp-session-id" not in http.headers
        ):
            return Response(400, {"content-type": "text/plain"}, b"No session")
        return None


@valid_variant(revision=NEWEST)
def tool_refuses_the_mirrored_value_itself(server):
    schema = {"type": "object", "properties": {"zone": {"type": "string", "x-mcp-header": "Zone"}}}
    del server.tools["route"]
    server.add_tool("locate", inputSchema=schema | {"additionalProperties": False})

    @server.on_result("tools/call")
    def _(result, request):
        if request.name == "locate" and request.arguments.get("zone", "example") != "example":
            result |= {"content": [{"type": "text", "text": "No such zone."}], "isError": True}


@valid_variant(revision=NEWEST)
def mirrored_arguments_allow_few_values(server):
    zone = {"type": "string", "enum": ["NORTH", "north"], "x-mcp-header": "Zone"}
    shard = {"type": "integer", "minimum": 1, "maximum": 1, "x-mcp-header": "Shard"}
    del server.tools["route"]
    properties = {"zone": zone, "shard": shard}
    server.add_tool("locate", inputSchema={"type": "object", "properties": properties, "required": list(properties)})


@valid_variant(revision=NEWEST)
def prompt_name_needs_base64_and_has_no_case(server):
    server.prompts.clear()
    server.add_prompt("履歴 2048")
