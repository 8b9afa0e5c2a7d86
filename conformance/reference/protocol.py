"""The protocol's constants, and messages as bytes."""

import json
from typing import NoReturn

from mcp_conformance.jsondata import Json, Object

STATELESS = "2026-07-28"
HANDSHAKE = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
REVISIONS = (*HANDSHAKE, STATELESS)

VERSION = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES = "io.modelcontextprotocol/clientCapabilities"
CLIENT_INFO = "io.modelcontextprotocol/clientInfo"
SERVER_INFO = "io.modelcontextprotocol/serverInfo"
LOG_LEVEL = "io.modelcontextprotocol/logLevel"
SUBSCRIPTION_ID = "io.modelcontextprotocol/subscriptionId"

LOG_LEVELS = ["debug", "info", "notice", "warning", "error", "critical", "alert", "emergency"]

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
RESOURCE_NOT_FOUND = -32002
HEADER_MISMATCH = -32020
MISSING_CAPABILITY = -32021
UNSUPPORTED_VERSION = -32022

UNREADABLE = object()  # stands for a message that is not JSON


class RpcError(Exception):
    """Ends a request with a JSON-RPC error."""

    def __init__(self, code: int, message: str, data: Json = None) -> None:
        super().__init__(message)
        self.error: Object = {"code": code, "message": message}
        if data is not None:
            self.error["data"] = data


class ToolError(Exception):
    """Ends a tool call with a result that has isError."""


class EarlyResult(Exception):
    """Ends a request with a result that is not the method's usual one."""

    def __init__(self, result: Object) -> None:
        self.result = result


def notification(method: str, params: Object) -> Object:
    return {"jsonrpc": "2.0", "method": method, "params": params}


def is_id(value: Json) -> bool:
    return type(value) in (str, int)


def encode(message: Json) -> bytes:
    # A lone surrogate has no UTF-8 form, and its backslash escape is also its JSON escape.
    return json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")


def decode(data: bytes) -> Json:
    try:
        return json.loads(data.decode(), parse_constant=_refuse)
    except (ValueError, RecursionError):
        return UNREADABLE


def _refuse(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")
