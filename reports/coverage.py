"""Which of the ledger's requirements a run put to the test."""

from collections import defaultdict
from typing import NamedTuple

from mcp_conformance.reports.model import TESTED, Result
from mcp_conformance.reports.verdict import WORST_FIRST, Counts
from mcp_conformance.spec.requirements import Clause, Requirement, ledger

NOT_RUN, UNSEEN = "not run", "not observable"
STATES = (*WORST_FIRST, NOT_RUN, UNSEEN)


class Covered(NamedTuple):
    requirement: Requirement
    clause: Clause  # of the newest revision that was run
    state: str  # the worst outcome of its checks, NOT_RUN or UNSEEN

    @property
    def exercised(self) -> bool:
        return self.state in TESTED


def coverage(results: list[Result]) -> list[Covered]:
    """Every requirement that binds a party, revision and transport of the run, the worst first."""
    runs = sorted({(result.revision, result.transport, result.role) for result in results}, reverse=True)
    outcomes: dict[str, Counts] = defaultdict(Counts)
    for result in results:
        for name in result.requirements:
            outcomes[name][result.outcome] += 1
    rows = []
    for name, requirement in ledger().items():
        own_runs = [(revision, transport) for revision, transport, role in runs if role == requirement.party]
        if revisions := [revision for revision, transport in own_runs if requirement.binds(revision, transport)]:
            state = outcomes[name].worst if name in outcomes else UNSEEN if requirement.unseen else NOT_RUN
            rows.append(Covered(requirement, requirement.clauses[revisions[0]], state))
    return sorted(rows, key=lambda row: STATES.index(row.state))
