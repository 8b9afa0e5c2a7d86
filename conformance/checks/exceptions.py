"""Why a check cannot reach a verdict. Any layer may raise these; the engine turns them into outcomes."""

from mcp_conformance.wire.conversation import Call


class NotApplicableError(Exception):
    """The check is skipped."""


class NotTestableError(Exception):
    """The check applies, but is untested. The message says why, and how to allow it."""

    def __init__(self, message: str, call: Call | None = None) -> None:
        super().__init__(message)
        self.call = call


class PostponedError(Exception):
    """The check is about to do what cannot be repeated, so it starts again when no other is running."""
