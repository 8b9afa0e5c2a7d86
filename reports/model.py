"""The report: what report.json holds, and all that the other reports are drawn from."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import TypeAlias

from mcp_conformance.jsondata import Object

FORMAT = 1
# By kind (tool, prompt, resource or template), then by name. A list that could not be read whole is left out.
Listings: TypeAlias = dict[str, dict[str, Object]]


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    WARNED = "warned"
    SKIPPED = "skipped"
    UNTESTED = "untested"
    ERROR = "error"


VIOLATIONS = (Outcome.FAILED, Outcome.WARNED)  # the target was seen to break a requirement
PROBLEMS = (Outcome.ERROR, *VIOLATIONS)
TESTED = (Outcome.PASSED, *VIOLATIONS)
SEVERITY = {Outcome.WARNED: 1, Outcome.FAILED: 2, Outcome.ERROR: 3}


class Hurts(StrEnum):
    """Whom a finding hurts, the most urgent first."""

    VALID_CLIENTS = "valid clients"
    VALID_SERVERS = "users of valid servers"
    SECURITY = "security"
    INVALID_CLIENTS = "only clients that send invalid requests"
    INVALID_SERVERS = "only users of servers that send invalid messages"


@dataclass
class Line:
    """One message of an exchange, with secrets masked and private data left out."""

    direction: str  # sent, received or note
    text: str
    decisive: bool | None = None  # true for the message that shows the finding


@dataclass
class Source:
    """The YAML step that failed."""

    file: str
    line: int
    text: str


@dataclass
class SdkFault:
    """The SDK that the server seems to be built on, where a stock server on it has the same finding."""

    name: str
    versions: str  # those in which the fault was seen
    workaround: str = ""
    baseline_command: str = ""


@dataclass
class Result:
    server: str
    id: str  # of the check
    revision: str  # empty where set-up failed before any was found
    transport: str  # stdio, http or sse
    outcome: Outcome
    requirements: list[str] = field(default_factory=list)
    message: str = ""
    title: str = ""
    level: str = ""  # MUST, SHOULD or ADVICE; empty for a user's scenario that names no requirement
    requirement: str = ""  # what the first of `requirements` says
    clause: str = ""  # its URL
    advice: str = ""
    offenders: list[str] = field(default_factory=list)  # stable names of what broke it, such as `tool search`
    blocked_by: str = ""  # the check whose failure left this one untested
    explained_by: str = ""  # the check whose finding probably has the same cause as this one's
    step: Source | None = None
    exchange: list[Line] = field(default_factory=list)
    reproduce: str = ""
    duration: float = 0.0
    known: str | None = None  # the baseline's reason, where a baseline excuses it
    hurts: Hurts | None = None
    common: bool = False  # a warning that nearly every server gets
    sdk: SdkFault | None = None
    role: str = "server"  # or client: the party that it judges
    extension: bool = False  # its requirements come from an extension, not from the core specification
    stderr: str | None = None  # what the server wrote meanwhile; for the terminal, and never saved

    @property
    def area(self) -> str:
        return area_of(self.id)

    @property
    def first_line(self) -> str:
        return self.message.partition("\n")[0]


@dataclass
class Score:
    """The official suite's scored scenarios for one revision."""

    passed: int
    total: int
    missed: dict[str, str] = field(default_factory=dict)  # the reason, by official name


@dataclass
class HostFinding:
    rule: str
    tool: str  # empty where it is about the whole server
    message: str
    fix: str
    evidence: str  # doc, source, copy or issue
    source: str
    binding: bool  # whether it fails a run that names the host
    effect: str = ""  # refuses, drops, changes, warns or depends


@dataclass
class ToolSummary:
    count: int = 0
    bytes: int = 0
    largest: dict[str, int] = field(default_factory=dict)  # bytes, by tool
    undescribed: list[str] = field(default_factory=list)  # `tool` or `tool.parameter`
    not_called: list[str] = field(default_factory=list)  # no check was allowed to call them
    names: list[str] = field(default_factory=list)


@dataclass
class Usage:
    """What the run did with one listed tool, prompt, resource or template. Only well-formed requests count."""

    kind: str
    name: str
    calls: int = 0
    succeeded: int = 0
    errors: int = 0  # for valid input
    error: str = ""  # the first
    not_called: str = ""  # why, and the option that allows it
    rejected: int = 0  # for invalid arguments or answers; the remaining calls were cancelled, or asked for input
    stderr: str | None = None  # what the server wrote during the first error; for the terminal, and never saved


@dataclass
class Server:
    name: str
    transport: str
    revisions: list[str] = field(default_factory=list)
    target: str = ""  # the URL or command, masked
    identity: dict[str, str] = field(default_factory=dict)  # the name and version that it gives itself
    official: dict[str, Score] | None = None  # by revision; left out of the file when there is none
    hosts: dict[str, list[HostFinding]] = field(default_factory=dict)
    tools: ToolSummary = field(default_factory=ToolSummary)
    usage: list[Usage] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on sampling and throttling
    listings: Listings | None = None  # None in older reports, and where no list was read
    sdk: str = ""  # the one that its errors are worded like
    role: str = "server"  # or client
    recorded: bool = False  # it was judged from a recording, by the rules alone


@dataclass
class Report:
    servers: list[Server]
    results: list[Result]
    version: str = ""  # of the suite
    command: str = ""
    started: str = ""  # ISO 8601, UTC
    duration: float = 0.0
    partial: str = ""  # why the run was not whole: narrowed or cut short
    tier: int | None = None  # the tier that was asked for
    conclusion: str = ""  # why the run passes or fails, where the verdict alone would mislead
    named_revisions: list[str] = field(default_factory=list)  # by --mcp-revision
    format: int = FORMAT

    @property
    def is_of_recording(self) -> bool:
        return any(server.recorded for server in self.servers)

    def only(self, server: str) -> "Report":
        """The part about one server. An empty name stands for all."""
        if not server:
            return self
        servers = [each for each in self.servers if each.name == server]
        return replace(self, servers=servers, results=[each for each in self.results if each.server == server])


def area_of(check_id: str) -> str:
    """The heading under which a check is grouped. An id is `AREA/NAME`, and a client's area starts with `client/`."""
    parts = check_id.split("/")
    return "/".join(parts[:2]) if parts[0] == "client" else parts[0]


def offender_at(subject: str, place: str) -> str:
    return f"{subject} at {place}" if place.startswith("/") else subject


def names_of_offender(offender: str) -> set[str]:
    """`tool search at /title` is also meant by `tool search`."""
    return {offender, offender.partition(" at /")[0]}


def without_port(offender: str) -> str:
    """A port may differ in the next run, so checks leave it out. A stored baseline or report may still have one."""
    return re.sub(r'(://[^/?#"\s]+):\d+(?=[/?#"]|$)', r"\1", offender)


def offenders_outside(offenders: Iterable[str], listed: Iterable[str]) -> set[str]:
    known = {form for name in listed for form in (name, without_port(name))}
    return {offender for offender in offenders if known.isdisjoint(names_of_offender(offender))}


def still_offending(listed: Iterable[str], offenders: Iterable[str]) -> tuple[str, ...]:
    current = set[str]().union(*map(names_of_offender, offenders))
    return tuple(name for name in listed if name in current or without_port(name) in current)
