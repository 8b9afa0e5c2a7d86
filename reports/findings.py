"""Results as a reader wants them: one item for one cause, the worst first."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mcp_conformance.reports.model import HostFinding, Outcome, Result
from mcp_conformance.reports.text import plural
from mcp_conformance.reports.verdict import WORST_FIRST


@dataclass
class Finding:
    """What one check said of one server, alike in each of these revisions."""

    result: Result  # of the newest
    revisions: list[str]


def merge(results: Iterable[Result]) -> list[Finding]:
    alike = defaultdict(list)
    for result in sorted(results, key=lambda result: result.revision, reverse=True):
        rank = WORST_FIRST.index(result.outcome), result.known is not None
        alike[rank, result.id, result.server, result.message, tuple(result.offenders)].append(result)
    groups = [alike[key] for key in sorted(alike)]
    return [Finding(group[0], [result.revision for result in group if result.revision]) for group in groups]


def host_verdict(findings: list[HostFinding]) -> tuple[Outcome, str]:
    """The colour and the words for one host."""
    binding = sum(finding.binding for finding in findings)
    parts = [plural(binding, "broken limit")] if binding else []
    if len(findings) > binding:
        parts.append(plural(len(findings) - binding, "note"))
    outcome = Outcome.FAILED if binding else Outcome.WARNED if findings else Outcome.PASSED
    return outcome, ", ".join(parts) or "Nothing found"
