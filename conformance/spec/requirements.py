"""The ledger: every requirement that binds a server or a client, read from `ledger/` and `ledger/client/`."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Literal

from mcp_conformance import yamlfile
from mcp_conformance.jsondata import Object
from mcp_conformance.spec.revisions import span

TRANSPORTS = ("stdio", "http", "sse")
_SITE = "https://modelcontextprotocol.io/specification"


class Level(StrEnum):
    """Strongest first. ADVICE is valid behaviour that is known to break clients."""

    MUST = "MUST"
    SHOULD = "SHOULD"
    ADVICE = "ADVICE"


@dataclass(frozen=True)
class Clause:
    level: Level
    url: str


@dataclass(frozen=True)
class Requirement:
    id: str
    says: str
    fix: str
    clauses: dict[str, Clause]  # by revision
    transports: tuple[str, ...]
    unseen: str  # why no check can claim it
    party: Literal["server", "client"] = "server"  # whom it binds
    is_extension: bool = False  # it comes from an extension, not from the core specification

    @property
    def area(self) -> str:
        return self.id.partition(".")[0]

    def binds(self, revision: str, transport: str) -> bool:
        return revision in self.clauses and transport in self.transports


@cache
def ledger() -> dict[str, Requirement]:
    return _entries("ledger") | _entries("ledger/client")


def requirement(name: str) -> Requirement:
    """Reads only the files of the party that it binds."""
    return _entries("ledger/client" if name.startswith("client.") else "ledger")[name]


@cache
def _entries(folder: str) -> dict[str, Requirement]:
    files = sorted((Path(__file__).parent / folder).glob("*.yaml"))
    return {name: _requirement(name, entry, file) for file in files for name, entry in yamlfile.load(file).items()}


def _requirement(name: str, entry: Object, file: Path) -> Requirement:
    clauses = {}
    for revisions, clause in entry["binds"].items():
        level, page = clause.split()
        for revision in span(revisions):
            clauses[revision] = Clause(Level(level), page if "://" in page else f"{_SITE}/{revision}/{page}")
    return Requirement(
        id=name,
        says=entry["says"],
        fix=entry.get("fix", ""),
        clauses=clauses,
        transports=tuple(entry.get("transports", TRANSPORTS)),
        unseen=entry.get("unseen", ""),
        party="client" if file.parent.name == "client" else "server",
        is_extension=file.stem == "extensions",
    )
