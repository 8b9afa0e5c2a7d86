"""What scenarios, rules and properties have in common."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from mcp_conformance.reports.model import Outcome, Source, area_of
from mcp_conformance.spec.requirements import TRANSPORTS, Requirement, requirement
from mcp_conformance.spec.revisions import REVISIONS
from mcp_conformance.wire.conversation import Call, Message
from mcp_conformance.wire.records import Party

_LINES_SHOWN = 8


class CheckKind(Enum):
    BUNDLED = auto()
    OFFICIAL = auto()  # one of the official suite's scored scenarios
    UNSCORED = auto()  # one of its others, which run only when they are named
    TRAFFIC_ONLY = auto()  # it only gives the rules traffic, and has no result
    USER = auto()
    HOST = auto()
    SETUP = auto()  # whether the target could be tested at all


class Cause(Enum):
    """What can keep other checks from a result, and is itself reported by one check."""

    CRASH = auto()
    LIMIT = auto()
    NO_RESPONSE = auto()
    STREAM_CLOSED = auto()
    MISREAD_TEXT = auto()
    CARRIED_CAPABILITIES = auto()


@dataclass
class CheckResult:
    """What a check saw. FAILED becomes a warning where the requirement is not a MUST."""

    outcome: Outcome
    message: str = ""
    evidence: list[Call | Message] = field(default_factory=list)
    offenders: list[str] = field(default_factory=list)
    step: Source | None = None
    unanswered: Call | None = None  # the valid request whose refusal or silence decided it


def summarize(misses: list[CheckResult], judged: int) -> CheckResult:
    """One verdict for all the misses of a check, with the evidence of the first."""
    lines = list(dict.fromkeys(miss.message for miss in misses))
    message = "\n".join(lines[:_LINES_SHOWN])
    if len(misses) > 1:
        more = f", {len(lines) - _LINES_SHOWN:,} more not shown" if len(lines) > _LINES_SHOWN else ""
        among = f" in {judged:,} judged" if judged >= len(misses) else ""
        message += f"\n({len(misses):,} findings{among}{more})"
    offenders = sorted({name for miss in misses for name in miss.offenders})
    return replace(misses[0], message=message, offenders=offenders)


@dataclass(frozen=True, kw_only=True, eq=False)
class Check:
    id: str
    title: str
    requirements: tuple[str, ...] = ()
    revisions: tuple[str, ...] = REVISIONS  # narrows those of its requirements
    transports: tuple[str, ...] = TRANSPORTS  # likewise
    alone: bool = False  # it changes the server or may kill it, so it runs last, by itself in its revision
    exclusive: str = ""  # what it changes or watches for all clients; two that name the same never run at once
    kind: CheckKind = CheckKind.BUNDLED
    official_name: str = ""  # of a scenario of the official suite
    party: Party = "server"  # whom it judges
    explains: tuple[Cause, ...] = ()
    implied_by: tuple[str, ...] = ()  # checks whose failure would explain this one's

    reads_traffic: bool = False  # it judges what the other checks sent, so it runs when they have
    without_credentials: bool = False  # it runs even if the server lets no client in

    @property
    def area(self) -> str:
        return area_of(self.id)

    @property
    def from_user(self) -> bool:
        return self.kind is CheckKind.USER

    @property
    def is_official(self) -> bool:
        return self.kind in (CheckKind.OFFICIAL, CheckKind.UNSCORED)

    @property
    def is_extension(self) -> bool:
        return bool(self.requirements) and all(requirement(name).is_extension for name in self.requirements)

    def binding(self, revision: str, transport: str) -> list[Requirement]:
        return [each for each in map(requirement, self.requirements) if each.binds(revision, transport)]

    def inapplicable(self, revision: str, transport: str) -> str:
        """Why it is skipped without a look at the server; empty where it applies."""
        named = [requirement(name) for name in self.requirements]
        if revision not in self.revisions or (named and not any(revision in each.clauses for each in named)):
            return f"not part of revision {revision}"
        if transport not in self.transports or (named and not self.binding(revision, transport)):
            return f"not part of the {transport} transport"
        return ""


Job = tuple[Check, str]  # and its revision
