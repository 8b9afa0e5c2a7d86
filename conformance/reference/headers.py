"""The headers that repeat parts of a stateless request's body."""

import base64
import re
from collections.abc import Iterator
from decimal import Decimal

from mcp_conformance.jsondata import Json, Object, as_object, dig
from mcp_conformance.reference.calls import Call
from mcp_conformance.reference.protocol import HEADER_MISMATCH, VERSION, RpcError
from mcp_conformance.reference.validation import has_type

VERSION_HEADER = "mcp-protocol-version"
REQUIRED = (VERSION_HEADER, "mcp-method")  # these two are never encoded


def check(call: Call, headers: dict[str, str]) -> None:
    for name in REQUIRED:
        if name not in headers:
            raise RpcError(HEADER_MISMATCH, f"The {name} header is missing")
    for name, value in mirrored(call).items():
        if not agrees(name, headers.get(name), value):
            raise RpcError(HEADER_MISMATCH, f"The {name} header is missing, malformed or unlike the body")


def mirrored(call: Call) -> Object:
    """The body's value for each header; None where there must be no header. Malformed values are judged later."""
    values: Object = {"mcp-method": call.method}
    if isinstance(version := call.meta.get(VERSION), str):
        values[VERSION_HEADER] = version
    method = call.server.methods.get(call.method)
    if method and method.named_by and isinstance(name := call.params.get(method.named_by), str):
        values["mcp-name"] = name
        if call.method == "tools/call" and name in call.server.tools:
            values |= _parameters(call.server.tools[name].definition.get("inputSchema"), call.arguments)
    return values


def agrees(name: str, header: str | None, value: Json) -> bool:
    if header is None or value is None:
        return header is value
    if not re.fullmatch(r"[\t -~]*", header):
        return False
    if name not in REQUIRED and (wrapped := re.fullmatch(r"=\?base64\?(.*)\?=", header)):
        try:
            header = base64.b64decode(wrapped[1], validate=True).decode()
        except ValueError:
            return False
    if isinstance(value, bool):
        return header == str(value).lower()
    if isinstance(value, int | float):
        return bool(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", header)) and Decimal(header) == value
    return bool(header == value)


def _parameters(schema: Json, arguments: Json) -> Iterator[tuple[str, Json]]:
    for key, member in as_object(dig(schema, "properties")).items():
        value = dig(arguments, key)
        header = dig(member, "x-mcp-header")
        if isinstance(header, str) and (value is None or has_type(value, member.get("type"))):
            yield f"mcp-param-{header.lower()}", value
        yield from _parameters(member, value)
