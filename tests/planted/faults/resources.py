from mcp_conformance.jsondata import dig
from mcp_conformance.reference.server import Subject
from tests.planted.harness import error, fault, result

LEGACY = "2025-11-25"


def on_missing(server, answer, applies=lambda uri: True):
    @server.on_reply("resources/read")
    def _(reply, request):
        if dig(reply, "error", "message") == "Resource not found" and applies(request.name):
            return answer(request.name)
        return None


def contents(*items):
    return result({"contents": list(items), "ttlMs": 0, "cacheScope": "private"})


@fault("resources/list", outcome="failed", names=("resources/list", "-32601"))
@fault("resources/list", outcome="failed", names=("resources/list", "-32601"), transport="stdio", revision=LEGACY)
def declared_but_not_listed(server):
    del server.methods["resources/list"]


@fault("resources/list", outcome="failed", names=("resources/list", "-32602"), revision=LEGACY)
def list_needs_params(server):
    server.on_request("resources/list")(lambda request: None if "params" in request else error(-32602))


@fault("resources/templates-list", outcome="warned", names="resources/templates/list")
def templates_are_not_listed(server):
    del server.methods["resources/templates/list"]


@fault("resources/read", outcome="failed", names=("resources/read", "-32601"))
def listed_but_never_read(server):
    del server.methods["resources/read"]


@fault("resources/listed-readable", outcome="warned", names=("test://moved", "Resource not found"))
@fault("resources/listed-readable", outcome="warned", names=("test://moved", "Resource not found"), revision=LEGACY)
def last_listed_resource_is_missing(server):
    @server.on_listed("test://notes")
    def _(entry):
        entry["uri"] = "test://moved"


@fault("resources/not-found", outcome="failed", names=("-32602", "-32603"))
def missing_resource_is_an_internal_error(server):
    on_missing(server, lambda uri: error(-32603))


@fault("resources/not-found", outcome="failed", names=("no-such-resource", "a result"))
def missing_resource_is_empty(server):
    on_missing(server, lambda uri: contents())


@fault("resources/not-found", outcome="failed", names="test://static-text-")
def missing_resource_of_its_own_scheme_is_a_placeholder(server):
    on_missing(server, lambda uri: contents({"uri": uri, "text": "Not found"}), lambda uri: uri.startswith("test:"))


@fault("resources/not-found-legacy", outcome="warned", names=("-32002", "-32602"), revision=LEGACY)
def missing_resource_has_the_newer_code(server):
    on_missing(server, lambda uri: error(-32602))


@fault("resources/invalid-uri", outcome="failed", names="not a URI")
def any_text_without_a_scheme_is_a_file_name(server):
    on_missing(server, lambda uri: contents({"uri": "test://file", "text": "A file."}), lambda uri: ":" not in uri)


@fault("resources/unique-uris", outcome="warned", names="test://static-text")
def two_resources_share_a_uri(server):
    @server.on_listed("test://notes")
    def _(entry):
        entry["uri"] = "test://static-text"


@fault("resources/read-uri", outcome="warned", names="file:///cache/0001.png")
def contents_have_another_uri(server):
    @server.on_result("resources/read")
    def _(result, request):
        if request.name == "test://static-binary":
            result["contents"][0]["uri"] = "file:///cache/0001.png"


@fault("resources/one-body", outcome="warned", names="both text and blob")
def blob_comes_with_text(server):
    @server.on_result("resources/read")
    def _(result):
        for item in result.get("contents", []):
            item.setdefault("text", "")


@fault("resources/binary-as-blob", outcome="failed", names=("test://static-binary", "image/png"))
def base64_is_sent_as_text(server):
    @server.on_result("resources/read")
    def _(result):
        for item in result.get("contents", []):
            if "blob" in item:
                item["text"] = item.pop("blob")


@fault("resources/mime-type", outcome="warned", names='"txt"')
def listed_type_is_a_file_extension(server):
    @server.on_listed("test://notes/{topic}")
    def _(entry):
        entry["mimeType"] = "txt"


@fault("resources/mime-type", outcome="warned", names="test://plain")
def read_type_has_no_subtype(server):
    server.add_resource("test://plain", {"contents": [{"uri": "test://plain", "mimeType": "text", "text": "A."}]})


@fault("resources/size", outcome="warned", names=("test://cafe", "characters"))
def size_counts_characters(server):
    server.add_resource("test://cafe", {"contents": [{"uri": "test://cafe", "text": "Café"}]}, size=4)


@fault("resources/size", outcome="warned", names=("test://bytes", "base64"))
def size_counts_base64(server):
    server.add_resource("test://bytes", {"contents": [{"uri": "test://bytes", "blob": "AAAA"}]}, size=4)


@fault("resources/size", outcome="warned", names=("test://unmeasured", "-1"))
def unknown_size_is_minus_one(server):
    server.add_resource("test://unmeasured", size=-1)


def on_missing_in_template(server, answer):
    server.on_request("resources/read")(lambda request: answer if "/0000" in str(request.name) else None)


@fault("resources/not-found-in-template", outcome="warned", names="test://notes/0000")
def template_finds_nothing_and_returns_nothing(server):
    on_missing_in_template(server, contents())


@fault("resources/not-found-in-template", outcome="warned", names=("test://notes/0000", "-32603"))
def template_finds_nothing_and_crashes(server):
    on_missing_in_template(server, error(-32603, "Internal error"))


@fault("resources/not-found-in-template", outcome="warned", names=("-32002", "404"), revision=LEGACY)
def template_finds_nothing_and_has_its_own_code(server):
    on_missing_in_template(server, error(404, "Anteckningen saknas"))


@fault("errors/retired-codes", outcome="failed", names="-32002")
def template_keeps_the_older_code(server):
    on_missing_in_template(server, error(-32002, "Note not found"))


def on_suggested(server, answer):
    """A template with one instance, which only its completion reveals."""
    server.templates["test://users/{user}"] = Subject({"uriTemplate": "test://users/{user}", "name": "user"}, None)

    @server.on_request("resources/read")
    def _(request):
        if str(request.name).startswith("test://users/"):
            return answer if request.name == "test://users/ada" else error(-32602, "Resource not found")
        return None

    @server.on_result("completion/complete")
    def _(found, request):
        if request.params["argument"]["name"] == "user":
            found["completion"] = {"values": ["ada"]}


@fault("resources/read-suggested", outcome="failed", names="test://users/ada")
def suggested_instance_has_no_handler(server):
    on_suggested(server, error(-32601))


@fault("resources/uri", outcome="failed", names="/contents/0/uri")
def suggested_instance_bears_its_template(server):
    on_suggested(server, contents({"uri": "test://users/{user}", "text": "Ada"}))


@fault("resources/listed-readable", outcome="warned", names=("test://config", "Permission denied"))
def resource_always_fails(server):
    server.add_resource("test://config")
    failure = error(-32603, "Permission denied")
    server.on_request("resources/read")(lambda request: failure if request.name == "test://config" else None)


@fault("resources/templates-readable", outcome="warned", names=("test://users/{user}", "The index is missing"))
def template_always_fails(server):
    server.templates["test://users/{user}"] = Subject({"uriTemplate": "test://users/{user}", "name": "user"}, None)
    failure = error(-32603, "The index is missing")
    server.on_request("resources/read")(lambda request: failure if "//users/" in str(request.name) else None)
