from mcp_conformance.jsondata import dig
from tests.planted.harness import fault


@fault("errors/unknown-method")
def unknown_method_gets_invalid_params(server):
    @server.on_reply()
    def _(reply, request):
        if dig(reply, "error", "code") == -32601:
            reply["error"]["code"] = -32602
