"""Bounds the memory that one server's traffic takes."""

from mcp_conformance.wire.decoding import LimitError

MAX_MESSAGES = 100_000
MAX_BYTES = 200_000_000


class TrafficLimits:
    """What one server may send in a run, over all its connections."""

    def __init__(self) -> None:
        self._messages = MAX_MESSAGES
        self._bytes = MAX_BYTES

    def spend(self, *, messages: int, size: int) -> None:
        self._messages -= messages
        self._bytes -= size
        if self.exhausted:
            raise LimitError(f"it sent more than {MAX_MESSAGES:,} messages or {MAX_BYTES:,} bytes in one run")

    @property
    def exhausted(self) -> bool:
        return self._messages < 0 or self._bytes < 0
