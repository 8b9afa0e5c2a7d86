"""Faults that the official scenarios catch, beside those that our own OAuth checks do."""

import codecs
import json

from mcp_conformance.reference.client.client import Client
from mcp_conformance.reference.client.protocol import PREFIX
from mcp_conformance.reference.client.web import Http
from tests.oauth.plants import OLD, official_fault


def sending(change):
    """`change` takes the headers of a request, and returns those to send."""

    class Changed(Http):
        def headers(self, verb, message):
            return change(super().headers(verb, message))

    return Changed


def without(start):
    return sending(lambda headers: {name: value for name, value in headers.items() if not name.startswith(start)})


@official_fault("initialize:mcp-client-initialization", revision=OLD)
class OffersAnOldVersion(Client):
    def initialize(self, revision):
        super().initialize("2025-03-26")


@official_fault("tools_call:tool-add-numbers", revision=OLD)
class SendsNumbersAsText(Client):
    def call_tool(self, name, arguments):
        return super().call_tool(
            name, {key: str(value) for key, value in arguments.items()} if "a" in arguments else arguments
        )


@official_fault("tools_call:wire-schema-valid")
class HasAListAsProgressToken(Client):
    def message(self, method, params):
        message = super().message(method, params)
        if params.get("name") == "add_numbers":
            message["params"]["_meta"]["progressToken"] = [1]
        return message


@official_fault("json-schema-ref-no-deref:sep-2106-no-network-ref-deref")
@official_fault("tools_call:tool-add-numbers", "auth/scope-step-up:scope-step-up-initial", revision=OLD)
class SendsNoAccept(without("Accept")):
    pass


@official_fault("elicitation-sep1034-client-defaults:client-elicitation-sep1034-enum-default", revision=OLD)
class FillsInNoDefaults(Client):
    def answer(self, request):
        answer = super().answer(request)
        return answer | {"content": {}} if "status" in answer.get("content", {}) else answer


@official_fault("elicitation-sep1034-client-defaults:client-elicitation-sep1034-general", revision=OLD)
class SendsNoSessionId(without("Mcp-Session-Id")):
    pass


@official_fault("elicitation-sep1034-client-defaults:client-elicitation-sep1034-general", revision=OLD)
class AcceptsAnythingOnGet(Http):
    def headers(self, verb, message):
        return super().headers(verb, message) | ({"Accept": "*/*"} if verb == "GET" else {})


@official_fault("elicitation-sep1034-client-defaults:client-elicitation-sep1034-general", revision=OLD)
class SendsArgumentsAsText(Client):
    def call_tool(self, name, arguments):
        return super().call_tool(name, json.dumps(arguments))


@official_fault("tools_call:tool-add-numbers", revision=OLD)
class AddsAMemberToTheEnvelope(Client):
    def message(self, method, params):
        return super().message(method, params) | {"trace": "1"}


@official_fault("auth/scope-step-up:scope-step-up-initial", revision=OLD)
class HasFractionalIds(Client):
    def message(self, method, params):
        message = super().message(method, params)
        return message | {"id": message["id"] + 0.5}


@official_fault("auth/authorization-server-migration:sep-2352-reregister-on-as-change")
class WritesBearerInLowerCase(
    sending(lambda sent: {name: text.replace("Bearer", "bearer") for name, text in sent.items()})
):
    """HTTP allows that, and only this official scenario does not."""


@official_fault("initialize:mcp-client-initialization", revision=OLD)
class WritesAByteOrderMark(Http):
    def encode(self, message):
        return codecs.BOM_UTF8 + super().encode(message)


@official_fault("sep-2322-client-request-state:sep-2322-client-request-state-echoed")
class PostsPlainText(sending(lambda sent: sent | {"Content-Type": "text/plain"})):
    pass


@official_fault("sse-retry:client-sse-retry-timing", revision=OLD)
class ReconnectsAtOnce(Http):
    def resume(self, events, message):
        events.retry_seconds = 0
        return super().resume(events, message)


@official_fault("request-metadata:sep-2575-http-client-sends-version-header", "tools_call:tool-add-numbers")
class SendsNoVersionHeader(without("MCP-Protocol-Version")):
    pass


@official_fault("auth/scope-step-up:scope-step-up-initial", revision=OLD)
@official_fault("request-metadata:sep-2575-client-declares-roots-capability")
class DeclaresRootsAsTrue(Client):
    def connect(self, revision):
        self.capabilities = self.capabilities | {"roots": True}
        super().connect(revision)


@official_fault("request-metadata:sep-2575-client-sends-client-info", outcome="warned")
class SendsNoClientInfo(Client):
    def message(self, method, params):
        message = super().message(method, params)
        message["params"].get("_meta", {}).pop(PREFIX + "clientInfo", None)
        return message


@official_fault("sep-2322-client-request-state:sep-2322-client-request-state-echoed")
class ReformatsRequestState(Client):
    def next_round(self, result):
        params = super().next_round(result)
        return params | {name: json.dumps(json.loads(params[name])) for name in ["requestState"] if name in params}


@official_fault("sep-2322-client-request-state:sep-2322-client-no-state-omitted")
class InventsRequestState(Client):
    def next_round(self, result):
        return {"requestState": "none"} | super().next_round(result)


@official_fault("sep-2322-client-request-state:sep-2322-client-jsonrpc-id-different")
class HasOneId(Client):
    def message(self, method, params):
        return super().message(method, params) | {"id": 1}


@official_fault("http-standard-headers:sep-2243-client-includes-standard-headers")
class SendsNoName(without("Mcp-Name")):
    pass


@official_fault("http-custom-headers:sep-2243-client-supports-custom-headers")
class MirrorsNoArguments(without("Mcp-Param-")):
    pass


@official_fault("http-custom-headers:sep-2243-client-encode-values")
class CapitalizesBooleans(
    sending(lambda sent: {name: {"true": "True"}.get(text, text) for name, text in sent.items()})
):
    pass


@official_fault("http-invalid-tool-headers:sep-2243-x-mcp-header-unique")
class KeepsInvalidTools(Client):
    def list_tools(self):
        usable = super().list_tools()
        return self.list_all("tools/list", "tools") if "valid_tool" in self.tools else usable


@official_fault("json-schema-ref-no-deref:sep-2106-no-network-ref-deref")
class FetchesReferences(Client):
    def list_tools(self):
        for tool in (tools := super().list_tools()):
            for member in tool["inputSchema"].get("properties", {}).values():
                if member.get("$ref", "").startswith(f"http://{self.transport.url.netloc}/"):
                    self.transport.authorizer.fetch("GET", member["$ref"])
        return tools


@official_fault("json-schema-2020-12-preservation:sep-2106-client-conditional-keywords-preserved")
class DropsConditionals(Client):
    def list_tools(self):
        for tool in (tools := super().list_tools()):
            tool["inputSchema"].pop("if", None)
        return tools
