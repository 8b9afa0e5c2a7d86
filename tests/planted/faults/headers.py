import base64
import re

from mcp_conformance.jsondata import dig
from mcp_conformance.spec.revisions import STATELESS
from tests.planted.harness import Response, error, fault

VERSION = "mcp-protocol-version"


def method_of(http):
    return dig(http.message, "method")


def name_of(http):
    return dig(http.message, "params", "name") or dig(http.message, "params", "uri")


def version_of(http):
    return dig(http.message, "params", "_meta", "io.modelcontextprotocol/protocolVersion")


def wrapped(text):
    return f"=?base64?{base64.b64encode(text.encode()).decode()}?="


def region_of(http):
    region = dig(http.message, "params", "arguments", "region")
    return wrapped(region) if isinstance(region, str) else None


def tolerates(check, name, header, right_value, when, **keywords):
    """The server overlooks a flaw: where `when(value, http)` holds, the header is put right before it is compared."""

    @fault(check, name=name, **keywords)
    def _(server):
        @server.on_http_request()
        def _(http):
            if (right := right_value(http)) and when(http.headers.get(header), http):
                http.headers[header] = right


def is_missing(value, http):
    return value is None


def is_present(value, http):
    return value is not None


def on(method, when):
    return lambda value, http: method_of(http) == method and when(value, http)


tolerates(
    "headers/version-required",
    "version_optional",
    VERSION,
    version_of,
    is_missing,
    outcome="failed",
    names="no MCP-Protocol-Version",
)
tolerates(
    "headers/version-required",
    "version_optional_in_one_era",
    VERSION,
    version_of,
    is_missing,
    speaks=STATELESS,
    outcome="failed",
    names="no MCP-Protocol-Version",
)
tolerates(
    "headers/version-matches",
    "version_not_compared",
    VERSION,
    version_of,
    is_present,
    outcome="failed",
    names="MCP-Protocol-Version differs",
)
tolerates(
    "headers/version-matches-on-calls",
    "version_free_on_reads",
    VERSION,
    version_of,
    on("resources/read", is_present),
    outcome="failed",
    names="resources/read",
)
tolerates(
    "headers/method-required",
    "method_optional",
    "mcp-method",
    method_of,
    is_missing,
    outcome="failed",
    names="no Mcp-Method",
)
tolerates(
    "headers/method-matches",
    "method_free_on_a_list",
    "mcp-method",
    method_of,
    on("prompts/list", is_present),
    outcome="failed",
    names="prompts/list",
)
tolerates(
    "headers/method-matches",
    "method_in_any_case",
    "mcp-method",
    method_of,
    lambda value, http: str(value).lower() == method_of(http),
    outcome="failed",
    names="SERVER/DISCOVER",
)
tolerates(
    "headers/listen-validated",
    "listen_unchecked",
    "mcp-method",
    method_of,
    on("subscriptions/listen", is_missing),
    outcome="failed",
    names="no Mcp-Method",
)
tolerates(
    "headers/name-required",
    "name_optional_on_prompts",
    "mcp-name",
    name_of,
    on("prompts/get", is_missing),
    outcome="failed",
    names="prompts/get",
)
tolerates(
    "headers/name-matches",
    "name_free_on_reads",
    "mcp-name",
    name_of,
    on("resources/read", is_present),
    outcome="failed",
    names="resources/read",
)
tolerates(
    "headers/name-matches",
    "name_as_prefix",
    "mcp-name",
    name_of,
    lambda value, http: str(value).startswith(str(name_of(http))),
    outcome="failed",
    names="-2",
)
tolerates(
    "headers/malformed-value",
    "markers_in_any_case",
    "mcp-name",
    name_of,
    lambda value, http: str(value).startswith("=?BASE64?"),
    outcome="failed",
    names="=?BASE64?",
)
tolerates(
    "headers/malformed-value",
    "junk_in_base64_skipped",
    "mcp-param-region",
    region_of,
    lambda value, http: str(value).replace("!", "") == region_of(http),
    outcome="failed",
    names="!!!!",
)
tolerates(
    "headers/param-characters",
    "bytes_outside_ascii_accepted",
    "mcp-param-region",
    region_of,
    lambda value, http: not str(value).isascii(),
    outcome="failed",
    names="without base64",
)
tolerates(
    "headers/param-required",
    "param_optional",
    "mcp-param-region",
    region_of,
    is_missing,
    outcome="failed",
    names="Mcp-Param-Region",
)
tolerates(
    "headers/param-matches",
    "param_not_compared",
    "mcp-param-region",
    region_of,
    is_present,
    outcome="failed",
    names="Mcp-Param-Region",
)
tolerates(
    "headers/param-matches",
    "nested_param_not_compared",
    "mcp-param-tenant",
    lambda http: dig(http.message, "params", "arguments", "options", "tenant"),
    is_present,
    outcome="failed",
    names="Mcp-Param-Tenant",
)


@fault("headers/method-matches", outcome="failed", names="Mcp-Method")
def no_header_is_checked(server):
    @server.on_http_request()
    def _(http):
        right = {VERSION: version_of(http), "mcp-method": method_of(http), "mcp-param-region": region_of(http)}
        right["mcp-name"] = wrapped(name) if isinstance(name := name_of(http), str) else None
        http.headers |= {header: value for header, value in right.items() if isinstance(value, str)}


def refuses(check, name, when, **keywords):
    """The server sees a mismatch in a right request, where `when(headers, request)` holds."""

    @fault(check, name=name, **keywords)
    def _(server):
        @server.on_request()
        def _(request):
            return error(-32020) if request.stateless and when(request.http.headers, request) else None


def is_encoded(header):
    return lambda headers, request: headers.get(header, "").startswith("=?base64?")


refuses(
    "headers/name-decoded", "name_not_decoded", is_encoded("mcp-name"), outcome="failed", names="Mcp-Name: =?base64?"
)
refuses(
    "headers/name-decoded",
    "url_safe_alphabet",
    lambda headers, request: re.fullmatch(r"=\?base64\?.*[+/].*", headers.get("mcp-name", "")),
    outcome="failed",
    names="世界",
)
refuses(
    "headers/param-accepted", "param_not_decoded", is_encoded("mcp-param-region"), outcome="failed", names="in base64"
)
refuses(
    "headers/param-accepted",
    "false_is_missing",
    lambda headers, _: headers.get("mcp-param-verbose") == "false",
    outcome="failed",
    names="for False",
)
refuses(
    "headers/param-absent",
    "optional_param_demanded",
    lambda headers, request: request.name == "route" and "mcp-param-priority" not in headers,
    outcome="failed",
    names="absent argument",
)
refuses(
    "headers/param-numeric",
    "integer_as_text",
    lambda headers, _: "." in headers.get("mcp-param-priority", ""),
    outcome="warned",
    names="decimal point",
)
refuses(
    "headers/param-unknown-ignored",
    "unknown_param_refused",
    lambda headers, request: request.name != "route" and any(name.startswith("mcp-param-") for name in headers),
    outcome="warned",
    names="no tool declares",
)
refuses(
    "headers/names-ignore-case",
    "one_spelling_of_a_name",
    lambda headers, request: "Mcp-Method" not in list(request.http.connection.headers),
    outcome="failed",
    names="lower case",
)


@fault("headers/mismatch-error", outcome="failed", names="-32001")
def mismatch_has_another_code(server):
    @server.on_bytes()
    def _(data):
        return data.replace(b"-32020", b"-32001")


@fault("headers/mismatch-error", outcome="failed", names="HTTP 200")
def mismatch_has_status_200(server):
    @server.on_http_response()
    def _(response):
        if b"-32020" in response.body:
            response.status = 200


@fault("headers/mismatch-error", outcome="warned", names="missing Mcp-Name")
def missing_name_gets_a_bare_400(server):
    @server.on_http_response()
    def _(response, http):
        return (
            Response(400) if b"-32020" in response.body and name_of(http) and "mcp-name" not in http.headers else None
        )


@fault("headers/version-matches", outcome="failed", names="-32600")
def header_alone_chooses_the_era(server):
    @server.on_request()
    def _(request):
        return error(-32600) if request.stateless and request.http.headers.get(VERSION) == "2025-11-25" else None


@fault("headers/param-required", "headers/param-matches", outcome="failed", names="left out for 0")
def zero_is_taken_for_no_value(server):
    shard = {"type": "integer", "x-mcp-header": "Shard"}
    server.tools.clear()
    server.add_tool("count", inputSchema={"type": "object", "properties": {"shard": shard}})

    @server.on_http_request()
    def _(http):
        if dig(http.message, "params", "arguments", "shard") == 0:
            http.headers["mcp-param-shard"] = "0"


tolerates(
    "headers/method-matches",
    "method_free_on_completion",
    "mcp-method",
    method_of,
    on("completion/complete", is_present),
    outcome="failed",
    names="completion/complete",
)


@fault("headers/param-without-argument", outcome="warned", names="Mcp-Param-Zone")
def header_without_its_argument_is_ignored(server):
    zone = {"type": "string", "x-mcp-header": "Zone"}
    server.tools.clear()
    server.add_tool("locate", inputSchema={"type": "object", "properties": {"zone": zone}})

    @server.on_http_request()
    def _(http):
        arguments = dig(http.message, "params", "arguments")
        for header in [name for name in http.headers if name.startswith("mcp-param-")]:
            if isinstance(arguments, dict) and header.removeprefix("mcp-param-") not in arguments:
                del http.headers[header]


@fault("headers/retry-validated", outcome="failed", names="Mcp-Name of this retry")
def retries_skip_the_name_check(server):
    @server.on_http_request()
    def _(http):
        if dig(http.message, "params", "inputResponses"):
            http.headers["mcp-name"] = name_of(http)


tolerates(
    "headers/method-matches",
    "empty_method_accepted",
    "mcp-method",
    method_of,
    lambda value, http: value == "",
    outcome="failed",
    names="Mcp-Method: )",
)
tolerates(
    "headers/param-matches",
    "integer_read_up_to_its_first_non_digit",
    "mcp-param-priority",
    lambda http: str(dig(http.message, "params", "arguments", "priority")),
    lambda value, http: str(value).endswith("x"),
    outcome="failed",
    names="1x",
)
refuses(
    "headers/param-absent",
    "header_demanded_for_null",
    lambda headers, request: request.name == "route" and None in request.arguments.values(),
    outcome="failed",
    names="null argument",
)
