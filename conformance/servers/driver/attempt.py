"""What the driver knows about the run of a check that is using it."""

from contextvars import ContextVar
from dataclasses import dataclass, field

from mcp_conformance.checks.exceptions import PostponedError
from mcp_conformance.wire.conversation import Call


@dataclass
class Attempt:
    session: str = "main"  # the named connection that it uses as its main one
    second: str = "second"  # the one that `via: second` gives it
    tentative: bool = False  # it asked to run alone but does not, so it may have to be repeated
    stops_at_miss: bool = False  # it only confirms an earlier one, for which one miss is enough
    calls: list[Call] = field(default_factory=list)
    may_have_written: bool = False


current_attempt: ContextVar[Attempt | None] = ContextVar("current_attempt", default=None)


def postpone_if_tentative() -> None:
    if (attempt := current_attempt.get()) and attempt.tentative:
        raise PostponedError
