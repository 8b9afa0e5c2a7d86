"""A rule judges each of a kind of recorded thing, and is reported once, with a count."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from mcp_conformance.checks import Check, Verdict, register, summarize
from mcp_conformance.client.lane import Lane
from mcp_conformance.client.obstacles import NotApplicableError, NotTestableError
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.traffic import Listed, Traffic, traffic_of
from mcp_conformance.spec.requirements import TRANSPORTS
from mcp_conformance.spec.revisions import span
from mcp_conformance.transports.record import Exchange, Frame

Thing = TypeVar("Thing")


@dataclass
class Offence:
    """For a judge whose finding is about something other than the thing that it was given."""

    text: str
    about: Frame | Exchange | Listed | None = None
    subject: str = ""  # in place of that of `about`


Judge = Callable[[Thing, Traffic], Iterable[str | Offence]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule(Check):
    over: Callable[[Traffic], Sequence[Any]]
    judge: Judge[Any]
    absent: str = ""
    outcome: Outcome = Outcome.FAILED

    reads_traffic: ClassVar[bool] = True

    async def run(self, lane: Lane) -> Verdict:
        traffic = await lane.once(traffic_of)
        things = self.over(traffic)
        if not things and self.absent:
            raise NotApplicableError(self.absent)
        if not things:
            raise NotTestableError("nothing that it judges came up; --mcp-call or your own scenarios may bring it out")
        misses = [self._miss(found, thing) for thing in things for found in self.judge(thing, traffic)]
        return summarize(misses, len(things)) if misses else Verdict(Outcome.PASSED, f"{len(things):,} judged")

    def _miss(self, found: str | Offence, thing: object) -> Verdict:
        offence = Offence(found) if isinstance(found, str) else found
        about = offence.about or thing
        subject = offence.subject or getattr(about, "subject", "")
        record = about.page if isinstance(about, Listed) else about
        unanswered = isinstance(record, Exchange) and record.is_request and not record.reply
        return Verdict(
            self.outcome,
            f"{subject}: {offence.text}" if subject else offence.text,
            [record] if isinstance(record, Exchange | Frame) else [],
            offenders=[subject] if subject else [],
            unanswered=record if isinstance(record, Exchange) and unanswered else None,
        )


def rule(
    identifier: str,
    title: str,
    *,
    checks: str | tuple[str, ...],
    over: Callable[[Traffic], Sequence[Thing]],
    absent: str = "",
    revisions: str = "..",
    transports: tuple[str, ...] = TRANSPORTS,
    implied_by: tuple[str, ...] = (),
    outcome: Outcome = Outcome.FAILED,
) -> Callable[[Judge[Thing]], Judge[Thing]]:
    """Registers a function that yields what is wrong with one of the things that `over` selects.

    With nothing selected the rule is untested; or skipped, if `absent` says why a server may have no such thing.
    """

    def add(judge: Judge[Thing]) -> Judge[Thing]:
        register(
            Rule(
                id=identifier,
                title=title,
                requirements=(checks,) if isinstance(checks, str) else checks,
                revisions=span(revisions),
                transports=transports,
                implied_by=implied_by,
                over=over,
                judge=judge,
                absent=absent,
                outcome=outcome,
            )
        )
        return judge

    return add
