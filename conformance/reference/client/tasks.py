"""What the client does: the task that the official contract names, or else one call of add_numbers."""

import json
from collections.abc import Callable, Mapping
from contextlib import closing, suppress

from mcp_conformance.reference.client.client import Client
from mcp_conformance.reference.client.oauth import Authorizer
from mcp_conformance.reference.client.protocol import STATELESS, ClientError, Object
from mcp_conformance.reference.client.stdio import Stdio
from mcp_conformance.reference.client.web import Http

TIMEOUT_SECONDS = 30.0
_ONE_CALL: dict[str, tuple[str, Object]] = {
    "tools_call": ("add_numbers", {"a": 5, "b": 3}),
    "sse-retry": ("test_reconnection", {}),
    "elicitation-sep1034-client-defaults": ("test_client_elicitation_defaults", {}),
}
_ROUND_TOOLS = ("test_mrtr_echo_state", "test_mrtr_unrelated", "test_mrtr_no_state", "test_mrtr_no_result_type")


def main(address: str, environment: Mapping[str, str]) -> int:
    if "://" not in address:
        return run(Client(Stdio(address, TIMEOUT_SECONDS)), environment, print)
    return run(Client(Http(address, TIMEOUT_SECONDS, Authorizer(address, environment))), environment, print)


def run(client: Client, environment: Mapping[str, str], show: Callable[[str], None]) -> int:
    """Returns the exit status."""
    task = environment.get("MCP_CONFORMANCE_SCENARIO", "tools_call")
    context = json.loads(environment.get("MCP_CONFORMANCE_CONTEXT", "{}"))
    try:
        with closing(client.transport):
            client.connect(environment.get("MCP_CONFORMANCE_PROTOCOL_VERSION", STATELESS))
            for name, arguments in _calls(task, context, client.list_tools()):
                show(json.dumps(client.call_tool(name, arguments)))
            if task == "http-standard-headers":
                _use_resource_and_prompt(client)
    except (ClientError, OSError) as error:
        show(f"error: {error}")
        return 1
    return 0


def _calls(task: str, context: Object, tools: list[Object]) -> list[tuple[str, Object]]:
    listed = {tool["name"]: tool for tool in tools}
    if task in _ONE_CALL:
        if _ONE_CALL[task][0] not in listed:
            raise ClientError(f"the server has no tool {_ONE_CALL[task][0]}")
        return [_ONE_CALL[task]]
    if task == "sep-2322-client-request-state":
        return [(name, {}) for name in _ROUND_TOOLS]
    if task == "http-custom-headers":
        return [(call["name"], call["arguments"]) for call in context["toolCalls"]]
    if task == "json-schema-2020-12-preservation":
        return [("json_schema_echo", {"schema": listed["json_schema_2020_12_tool"]["inputSchema"]})]
    if task in ("initialize", "json-schema-ref-no-deref"):
        return []
    return [(name, _required_arguments(tool["inputSchema"])) for name, tool in listed.items()]


def _required_arguments(schema: Object) -> Object:
    properties = schema.get("properties", {})
    return {name: "x" if properties[name].get("type") == "string" else 1 for name in schema.get("required", [])}


def _use_resource_and_prompt(client: Client) -> None:
    for kind, method, key in (("resources", "resources/read", "uri"), ("prompts", "prompts/get", "name")):
        with suppress(ClientError):
            for item in client.list_all(f"{kind}/list", kind)[:1]:
                client.complete(method, {key: item[key]})
