"""The names and errors that the parts of the client share."""

import json
from collections.abc import Callable
from typing import Any, Protocol

Json = Any
Object = dict[str, Json]

STATELESS = "2026-07-28"
HANDSHAKE = ("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25")
PREFIX = "io.modelcontextprotocol/"
HEADER_MISMATCH, MISSING_CAPABILITY, UNSUPPORTED_VERSION = STATELESS_ERRORS = (-32020, -32021, -32022)


def messages_in(text: str | bytes) -> list[Object]:
    """Several for a batch."""
    parsed = json.loads(text)
    return parsed if isinstance(parsed, list) else [parsed]


class ClientError(Exception):
    """The task cannot go on."""


class RpcError(ClientError):
    """The server refused a request: with a JSON-RPC error, or with only an HTTP status."""

    def __init__(self, error: Object) -> None:
        super().__init__(f"error {error.get('code')}: {error.get('message')}")
        self.code, self.data = error.get("code"), error.get("data", {})


class SessionExpiredError(ClientError):
    """The server no longer knows the session."""


class ResponseLostError(ClientError):
    """The stream or the process ended before the response."""


class ResponseTimeoutError(ClientError):
    """No response came in time."""


class Transport(Protocol):
    on_message: Callable[[Object], None]  # takes the server's requests and notifications
    revision: str  # the one that a handshake agreed on
    tools: dict[str, Object] | None  # the definitions whose arguments become headers; None without headers

    def request(self, message: Object) -> Object:
        """Returns the response. Raises TimeoutError."""

    def send(self, message: Object) -> None:
        """For a notification or a response."""

    def listen(self) -> None:
        """Receives what the server sends apart from any request."""

    def close(self) -> None: ...
