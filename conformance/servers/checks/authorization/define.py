"""The kind of check that judges how a server is protected, even where its revision is unknown."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from mcp_conformance.checks.check import CheckResult, summarize
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.checks.registry import register
from mcp_conformance.checks.values import words
from mcp_conformance.reports.model import Outcome, without_port
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.checks.authorization.discovery import NO_OAUTH, Protection, from_any_request
from mcp_conformance.servers.checks.authorization.documents import Document
from mcp_conformance.servers.checks.define import requirements_of, title_of
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.spec.requirements import Level, ledger
from mcp_conformance.spec.revisions import span
from mcp_conformance.wire.conversation import Call

Misses = Iterable[tuple[Call | Document, str] | tuple[Call, str, Outcome]]
Judge = Callable[[Protection], Misses]


@dataclass(frozen=True, kw_only=True, eq=False)
class ProtectionCheck(ActiveCheck):
    needs_oauth: bool
    judge: Judge

    reads_traffic: bool = True
    without_credentials: bool = True

    async def run(self, context: ServerContext) -> CheckResult:
        found = await from_any_request(context)
        if self.needs_oauth and not found.uses_oauth:
            raise NotApplicableError(NO_OAUTH)
        outcome = Outcome.FAILED if self._is_certain(found) else Outcome.WARNED
        misses = []
        try:
            for about, text, *given in self.judge(found):
                evidence = about.call if isinstance(about, Document) else about
                message, offender = f"{about.label}: {text}", without_port(about.label)
                misses.append(CheckResult(given[0] if given else outcome, message, [evidence], [offender]))
        except NotTestableError:
            if not misses:
                raise
        misses.sort(key=lambda miss: miss.outcome is Outcome.WARNED)  # the first gives the outcome
        return summarize(misses, len(misses)) if misses else CheckResult(Outcome.PASSED)

    def _is_certain(self, found: Protection) -> bool:
        """Without a token the revision is unknown, so only a MUST of every possible revision fails."""
        if not found.context.endpoint.needs_credentials:
            return True
        clauses = ledger()[self.requirements[0]].clauses
        possible = span("2025-06-18.." if found.claims_resource_metadata else "2025-03-26..")
        return all(revision in clauses and clauses[revision].level is Level.MUST for revision in possible)


def protection_check(
    name: str, *, checks: str = "", implied_by: str | tuple[str, ...] = (), needs_oauth: bool = True
) -> Callable[[Judge], Judge]:
    """Registers `authorization/NAME`. Its title and requirement are found as for a `@check`."""

    def add(judge: Judge) -> Judge:
        identifier = f"authorization/{name}"
        register(
            ProtectionCheck(
                id=identifier,
                title=title_of(judge),
                requirements=requirements_of(identifier, checks),
                implied_by=words(implied_by),
                needs_oauth=needs_oauth,
                judge=judge,
            )
        )
        return judge

    return add
