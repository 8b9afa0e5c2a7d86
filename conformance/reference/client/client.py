"""The client's side of the protocol, in both eras."""

import itertools

from mcp_conformance.reference.client import mirroring
from mcp_conformance.reference.client.protocol import (
    HANDSHAKE,
    HEADER_MISMATCH,
    PREFIX,
    STATELESS,
    STATELESS_ERRORS,
    UNSUPPORTED_VERSION,
    ClientError,
    Json,
    Object,
    ResponseLostError,
    ResponseTimeoutError,
    RpcError,
    SessionExpiredError,
    Transport,
)

INFO = {"name": "mcp-conformance-reference-client", "version": "1.0.0"}
_MAX_PAGES = _MAX_ROUNDS = 100
_TYPES: dict[str, Json] = {"object": dict, "array": list, "string": str, "number": int | float, "integer": int}


class Client:
    def __init__(self, transport: Transport) -> None:
        self.transport = transport
        transport.on_message = self.receive
        self.stateless = True
        self.capabilities: Object = {"elicitation": {}, "sampling": {}, "roots": {}}
        self.tools: dict[str, Object] = {}
        self.offered: Object = {}  # the capabilities of a server of the handshake era
        self._ids = itertools.count(1)

    def connect(self, revision: str) -> None:
        """Asked for a stateless revision, it falls back to the handshake where the server has no other."""
        if revision >= STATELESS:
            try:
                return self.discover()
            except (RpcError, ResponseTimeoutError) as error:
                if isinstance(error, RpcError) and not self.means_older_server(error):
                    raise
        self.stateless = False
        return self.initialize(min(revision, HANDSHAKE[-1]))

    def discover(self) -> None:
        try:
            result = self.request("server/discover")
        except RpcError as error:
            if error.code != UNSUPPORTED_VERSION or STATELESS not in error.data["supported"]:
                raise
            result = self.request("server/discover")
        if STATELESS not in result["supportedVersions"]:
            raise ClientError("the server supports no revision of ours")

    def means_older_server(self, error: RpcError) -> bool:
        return error.code not in STATELESS_ERRORS

    def initialize(self, revision: str) -> None:
        params = {"protocolVersion": revision, "capabilities": self.capabilities, "clientInfo": INFO}
        result = self.exchange("initialize", params)
        self.transport.revision, self.offered = self.agree(result["protocolVersion"]), result["capabilities"]
        self.notify("notifications/initialized")
        self.transport.listen()

    def agree(self, revision: str) -> str:
        if revision not in HANDSHAKE:
            raise ClientError(f"the server wants revision {revision}")
        return revision

    def list_all(self, method: str, key: str) -> list[Object]:
        items, params = list[Object](), dict[str, Json]()
        for _ in range(_MAX_PAGES):
            page = self.request(method, params)
            items += page[key]
            if (cursor := self.next_cursor(page)) is None:
                return items
            params = {"cursor": cursor}
        raise ClientError(f"{method} has more than {_MAX_PAGES} pages")

    def next_cursor(self, page: Object) -> Json:
        return page.get("nextCursor")

    def list_tools(self) -> list[Object]:
        mirrors = self.stateless and self.transport.tools is not None
        tools = [tool for tool in self.list_all("tools/list", "tools") if not mirrors or mirroring.is_usable(tool)]
        self.tools = {tool["name"]: tool for tool in tools}
        if mirrors:
            self.transport.tools = self.tools
        return tools

    def require(self, capability: str) -> None:
        if not self.stateless and capability not in self.offered:
            raise ClientError(f"the server has no {capability}")

    def call_tool(self, name: str, arguments: Object) -> Object:
        self.require("tools")
        try:
            result = self.complete("tools/call", {"name": name, "arguments": arguments})
        except RpcError as error:
            if error.code != HEADER_MISMATCH:
                raise
            self.list_tools()
            result = self.complete("tools/call", {"name": name, "arguments": arguments})
        self.validate(self.tools.get(name, {}), result)
        return result

    def validate(self, tool: Object, result: Object) -> None:
        if not (result.get("isError") or _fits(tool.get("outputSchema", {}), result.get("structuredContent"))):
            raise ClientError("the structured result breaks the tool's outputSchema")

    def complete(self, method: str, params: Object) -> Object:
        """Answers requests for input until the result is final."""
        result = self.request(method, params)
        for _ in range(_MAX_ROUNDS):
            if result.get("resultType") != "input_required":
                return result
            result = self.request(method, params | self.next_round(result))
        raise ClientError(f"{method} still asks for input after {_MAX_ROUNDS} rounds")

    def next_round(self, result: Object) -> Object:
        params = {"requestState": result["requestState"]} if "requestState" in result else {}
        if asked := result.get("inputRequests"):
            params["inputResponses"] = {key: self.answer(request) for key, request in asked.items()}
        return params

    def request(self, method: str, params: Object | None = None) -> Object:
        try:
            return self.exchange(method, params or {})
        except SessionExpiredError:
            self.initialize(self.transport.revision)
        except ResponseLostError:
            if not self.stateless:
                raise
        return self.exchange(method, params or {})

    def exchange(self, method: str, params: Object) -> Object:
        message = self.message(method, params)
        try:
            response = self.transport.request(message)
        except TimeoutError:
            self.cancel(message)
            raise ResponseTimeoutError(f"{method} timed out") from None
        if "error" in response:
            raise RpcError(response["error"])
        return self.checked(response["result"])

    def message(self, method: str, params: Object) -> Object:
        identifier = next(self._ids)
        meta: Object = {"progressToken": f"progress-{identifier}"} if method == "tools/call" else {}
        if self.stateless:
            fields = {"protocolVersion": STATELESS, "clientCapabilities": self.capabilities, "clientInfo": INFO}
            meta |= {PREFIX + name: value for name, value in fields.items()}
        params = params | ({"_meta": meta} if meta else {})
        return {"jsonrpc": "2.0", "id": identifier, "method": method, "params": params}

    def checked(self, result: Object) -> Object:
        if self.stateless and result.get("resultType", "complete") not in ("complete", "input_required"):
            raise ClientError(f"unknown resultType {result['resultType']}")
        return result

    def cancel(self, request: Object) -> None:
        """A stateless request over HTTP is cancelled by closing its stream, which has happened."""
        if request["method"] != "initialize" and not (self.stateless and self.transport.tools is not None):
            self.notify("notifications/cancelled", {"requestId": request["id"], "reason": "timeout"})

    def notify(self, method: str, params: Object | None = None) -> None:
        self.transport.send({"jsonrpc": "2.0", "method": method, **({"params": params} if params else {})})

    def receive(self, message: Object) -> None:
        if "id" in message and "method" in message and not self.stateless:
            outcome: Object = {"error": {"code": -32601, "message": "Method not found"}}
            params = message.get("params", {})
            if params.get("mode", "form") != "form" or "tools" in params:
                outcome = {"error": {"code": -32602, "message": "That was not declared"}}
            elif message["method"] == "ping" or message["method"].partition("/")[0] in self.capabilities:
                outcome = {"result": self.answer(message)}
            self.transport.send({"jsonrpc": "2.0", "id": message["id"], **outcome})

    def answer(self, request: Object) -> Object:
        if request["method"] == "elicitation/create":
            fields = request["params"].get("requestedSchema", {}).get("properties", {})
            return {"action": "accept", "content": {name: _filled(field) for name, field in fields.items()}}
        answers: dict[str, Object] = {
            "ping": {},
            "roots/list": {"roots": [{"uri": "file:///project", "name": "project"}]},
            "sampling/createMessage": {"role": "assistant", "content": {"type": "text", "text": "8"}, "model": "none"},
        }
        return answers[request["method"]]


def _filled(field: Object) -> Json:
    made_up = {"boolean": True, "integer": 1, "number": 1, "array": []}.get(field.get("type", ""), "text")
    return field.get("default", field.get("enum", [made_up])[0])


def _fits(schema: Object, value: Json) -> bool:
    """Judges types and required members, and no other keyword."""
    if not isinstance(value, _TYPES.get(str(schema.get("type")), object)):
        return False
    members = value if isinstance(value, dict) else {}
    described = [(part, members[name]) for name, part in schema.get("properties", {}).items() if name in members]
    return all(name in members for name in schema.get("required", [])) and all(_fits(*pair) for pair in described)
