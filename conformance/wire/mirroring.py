"""The HTTP headers that repeat parts of a stateless request's body."""

import base64
import json
import re
from collections.abc import Mapping

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.schemas.headers import header_parameters
from mcp_conformance.spec.revisions import META_PREFIX
from mcp_conformance.wire.conversation import Call

NAME_FIELDS = {
    "tools/call": "name",
    "prompts/get": "name",
    "resources/read": "uri",
    "tasks/get": "taskId",
    "tasks/update": "taskId",
    "tasks/cancel": "taskId",
}
_PLAIN_VALUE = re.compile(r"(?!=\?base64\?.*\?=\Z)[!-~]([ -~]*[!-~])?")
_NEVER_ENCODED = ("MCP-Protocol-Version", "Mcp-Method")


def mirrored_values(message: Json, tools: Mapping[str, Object]) -> dict[str, str | float]:
    """For each header that a message calls for, the value in its body."""
    method, params = dig(message, "method"), as_object(dig(message, "params"))
    name = params.get(NAME_FIELDS.get(str(method), ""))
    version = dig(params, "_meta", META_PREFIX + "protocolVersion") or None
    texts = {"MCP-Protocol-Version": version, "Mcp-Method": method, "Mcp-Name": name}
    values: dict[str, str | float] = {header: text for header, text in texts.items() if isinstance(text, str)}
    if method == "tools/call" and isinstance(name, str):
        for header, path in header_parameters(dig(tools.get(name), "inputSchema")).items():
            if isinstance(value := dig(params, "arguments", *path), str | int | float):
                values[f"Mcp-Param-{header}"] = value
    return values


def mirrored_headers(message: Json, revision: str, tools: Mapping[str, Object]) -> dict[str, str]:
    """A malformed message gets the required headers too, so that it is not refused over them."""
    headers = {name: header_value(value) for name, value in mirrored_values(message, tools).items()}
    return {"MCP-Protocol-Version": revision, "Mcp-Method": "server/discover"} | headers


def mirroring_flaws(call: Call, tools: Mapping[str, Object]) -> dict[str, str]:
    """Each header that a request calls for, and that is `missing` or `wrong`."""
    if not call.http:
        return {}
    values = mirrored_values(call.data, tools)
    sent = {name: call.http.sent_header(name.lower()) for name in values}
    return {
        name: "missing" if text is None else "wrong"
        for name, text in sent.items()
        if text is None or not _agrees(name, text, values[name])
    }


def header_value(value: str | float) -> str:
    text = _as_text(value)
    return text if _PLAIN_VALUE.fullmatch(text) else base64_form(text)


def base64_form(text: str) -> str:
    return f"=?base64?{base64.b64encode(text.encode(errors='replace')).decode()}?="


def _agrees(name: str, header: str, value: str | float) -> bool:
    if type(value) in (int, float) and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", header) and float(header) == value:
        return True
    if header == value == "":  # HTTP allows an empty value
        return True
    return header == header_value(value) or (name not in _NEVER_ENCODED and header == base64_form(_as_text(value)))


def _as_text(value: str | float) -> str:
    return value if isinstance(value, str) else json.dumps(value)
