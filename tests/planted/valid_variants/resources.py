from mcp_conformance.reference.server import Subject
from tests.planted.harness import error, valid_variant

STATELESS = "2026-07-28"


def add_template(server, template, run, **definition):
    server.templates[template] = Subject({"uriTemplate": template, "name": "planted", **definition}, run)


def echo(call):
    return {"contents": [{"uri": call.params["uri"], "text": "Anything."}]}


def offers(name, uri, contents=None, **definition):
    def install(server):
        server.tools.clear()
        server.add_resource(uri, None if contents is None else {"contents": contents}, **definition)

    valid_variant(name=name, revision=STATELESS)(install)


offers(
    "a_folder",
    "folder:all",
    [{"uri": f"file:///notes/{name}", "text": ""} for name in "ab"],
    mimeType="inode/directory",
)
offers("an_empty_folder", "folder:empty", [], size=0)
offers("a_normalized_uri_and_a_stale_size", "Web://Host", [{"uri": "web://host/", "text": "Grown since."}], size=3)
offers("a_type_with_parameters", "urn:typed", mimeType='text/html;profile="mcp-app"')
offers("a_description_of_an_image", "urn:logo", [{"uri": "urn:logo", "mimeType": "image/png", "text": "A red dot."}])
offers("too_large_to_read", "urn:archive", size=10**10)


@valid_variant(transport="stdio")
def a_template_fits_its_whole_scheme(server):
    add_template(server, "test://{name}", echo, mimeType="*/*")


@valid_variant(revision=STATELESS)
def a_template_has_only_optional_variables(server):
    server.tools.clear()
    add_template(server, "search://v1{?query,limit}", None)
    add_template(server, "search://v1", echo)


@valid_variant(revision="2025-11-25")
def a_resource_expires_after_it_was_listed(server):
    server.tools.clear()
    server.add_resource("job://latest")

    @server.on_request("resources/read")
    def _(request):
        if request.name == "job://latest":
            server.resources.pop("job://latest", None)


@valid_variant(revision=STATELESS)
def a_template_finds_only_what_it_suggests(server):
    server.tools.clear()
    add_template(server, "users://{user}", echo)

    @server.on_result("resources/read")
    def _(found, request):
        is_missing = request.name.startswith("users://") and request.name != "users://ada"
        return error(-32602, "No such user") if is_missing else None

    @server.on_result("completion/complete")
    def _(found, request):
        if request.params["argument"]["name"] == "user":
            found["completion"] = {"values": ["ada"]}


@valid_variant(revision="2025-11-25")
def a_template_refuses_a_value_as_invalid(server):
    server.tools.clear()
    refusal = error(-32602, "There is no such number format: an id has no leading zeros")
    server.on_request("resources/read")(lambda request: refusal if "/0000" in str(request.name) else None)
