from mcp_conformance.jsondata import dig
from tests.planted.harness import error, valid_variant

COMPLETE = "completion/complete"


def completes_with(name, completion):
    def install(server):
        server.tools.clear()
        server.on_result(COMPLETE)(lambda found: found | {"completion": completion})

    valid_variant(name=name, revision="2026-07-28")(install)


completes_with("nothing_to_suggest", {"values": []})
completes_with("more_without_a_total", {"values": ["123"], "hasMore": True})
completes_with("a_full_page", {"values": list(map(str, range(100))), "total": 5000, "hasMore": True})


@valid_variant(revision="2025-11-25")
def only_templates_are_completed(server):
    server.tools.clear()

    @server.on_result(COMPLETE)
    def _(found, request):
        return error(-32602, "It has no completions") if dig(request.params, "ref", "type") == "ref/prompt" else None
