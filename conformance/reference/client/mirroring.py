"""The headers that repeat parts of a stateless request's body."""

import base64
import json
import re
from collections.abc import Iterator

from mcp_conformance.reference.client.protocol import PREFIX, Json, Object

_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}
_TOKEN = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_PLAIN = re.compile(r"(?!=\?base64\?.*\?=\Z)([!-~]([ -~]*[!-~])?)?")


def headers_for(message: Object, tools: dict[str, Object]) -> dict[str, str]:
    method, params = message["method"], message["params"]
    headers = {"MCP-Protocol-Version": params["_meta"][PREFIX + "protocolVersion"], "Mcp-Method": method}
    if method in _NAMED_BY:
        headers["Mcp-Name"] = encoded(params[_NAMED_BY[method]])
    schema = tools.get(params["name"], {}).get("inputSchema") if method == "tools/call" else None
    for path, member in _annotated(schema, ()):
        value = params.get("arguments")
        for key in path[1::2]:
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            headers[f"Mcp-Param-{member['x-mcp-header']}"] = encoded(value)
    return headers


def encoded(value: Json) -> str:
    text = value if isinstance(value, str) else json.dumps(value)
    return text if _PLAIN.fullmatch(text) else f"=?base64?{base64.b64encode(text.encode()).decode()}?="


def is_usable(tool: Object) -> bool:
    """False where an annotation breaks the specification's constraints."""
    annotated = list(_annotated(tool.get("inputSchema"), ()))
    names = [member["x-mcp-header"] for _, member in annotated]
    return (
        all(isinstance(name, str) and _TOKEN.fullmatch(name) for name in names)
        and len({name.lower() for name in names}) == len(names)
        and all(path and set(path[::2]) == {"properties"} for path, _ in annotated)
        and all(member.get("type") in ("string", "integer", "boolean") for _, member in annotated)
    )


def _annotated(schema: Json, path: tuple[Json, ...]) -> Iterator[tuple[tuple[Json, ...], Object]]:
    if isinstance(schema, dict) and "x-mcp-header" in schema:
        yield path, schema
    if isinstance(schema, dict | list):
        for key, part in schema.items() if isinstance(schema, dict) else enumerate(schema):
            yield from _annotated(part, (*path, key))
