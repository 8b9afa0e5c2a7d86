from mcp_conformance.jsondata import dig
from mcp_conformance.reference.server import Subject
from tests.planted.harness import error, valid_variant


@valid_variant(transport="stdio")
def folders_catch_all_templates_and_failing_backends(server):
    def echo(call):
        return {"contents": [{"uri": call.params["uri"], "text": "Anything."}]}

    server.templates["test://{name}"] = Subject(
        {"uriTemplate": "test://{name}", "name": "any", "mimeType": "*/*"}, echo
    )
    files = [{"uri": f"file:///notes/{name}", "text": ""} for name in "ab"]
    server.add_resource("folder:all", {"contents": files}, mimeType="inode/directory")
    server.add_resource("folder:empty", {"contents": []}, size=0)
    server.add_resource("Web://Host", {"contents": [{"uri": "web://host/", "text": "Grown since."}]}, size=3)
    server.add_resource("urn:typed", mimeType='text/html;profile="mcp-app"')
    server.add_resource("urn:offline")
    server.add_resource("urn:logo", {"contents": [{"uri": "urn:logo", "mimeType": "image/png", "text": "A red dot."}]})
    server.add_prompt("picky", arguments=[{"name": "city", "required": True}])

    @server.on_result("resources/read", "prompts/get")
    def _(result, request):
        return {"urn:offline": error(-32603), "picky": error(-32602)}.get(request.name)

    @server.on_request("resources/read")
    def _(request):
        # A template's backend may be down.
        return error(-32603, "The database is offline") if str(request.name).startswith("test://notes/") else None

    @server.on_result("completion/complete")
    def _(result, request):
        result["completion"] = {"values": result["completion"]["values"], "hasMore": True}
        return error(-32602) if dig(request.params, "ref", "name") == "picky" else None
