"""A rule judges each of a kind of recorded thing, and is reported once, with a count."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from mcp_conformance.checks.check import Cause, Check, CheckResult, summarize
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.checks.registry import register
from mcp_conformance.reports.model import Outcome, offender_at
from mcp_conformance.rules.traffic import Listed, Traffic
from mcp_conformance.spec.requirements import TRANSPORTS, requirement
from mcp_conformance.wire.conversation import Call, Message

Thing = TypeVar("Thing")
_NOTHING_TO_JUDGE = "no matching messages were recorded"


@dataclass
class Violation:
    """For a judge whose finding is about something other than the thing that it was given."""

    text: str
    about: Message | Call | Listed | None = None
    label: str = ""  # in place of that of `about`
    outcome: Outcome | None = None  # in place of the rule's, as where a guess only warns
    place: str = ""  # a JSON pointer into it, so that a known fault there does not excuse one elsewhere


Findings = Iterable[str | Violation]
Judge = Callable[[Thing, Traffic], Findings]


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule(Check):
    over: Callable[[Traffic], Sequence[Any]]
    judge: Judge[Any]
    absent: str = ""
    untested: str = _NOTHING_TO_JUDGE
    outcome: Outcome = Outcome.FAILED
    live_only: bool = False  # it needs what the recording of a real host lacks
    single_message: bool = False  # it judges each message by itself, so it holds where the handshake was not recorded

    reads_traffic: bool = True

    def evaluate(self, traffic: Traffic) -> CheckResult:
        things = self.over(traffic)
        if not things:
            raise NotApplicableError(self.absent) if self.absent else NotTestableError(self.untested)
        misses = [self._miss(found, thing) for thing in things for found in self.judge(thing, traffic)]
        misses.sort(key=lambda miss: miss.outcome is Outcome.WARNED)  # the first gives the outcome
        return summarize(misses, len(things)) if misses else CheckResult(Outcome.PASSED, f"{len(things):,} judged")

    def _miss(self, found: str | Violation, thing: object) -> CheckResult:
        violation = Violation(found) if isinstance(found, str) else found
        about = violation.about or thing
        label = violation.label or getattr(about, "label", "")
        evidence = about.page if isinstance(about, Listed) else about
        unanswered = isinstance(evidence, Call) and evidence.is_request and not evidence.reply
        return CheckResult(
            violation.outcome or self.outcome,
            f"{label}: {violation.text}" if label else violation.text,
            [evidence] if isinstance(evidence, Call | Message) else [],
            offenders=[offender_at(label, violation.place)] if label else [],
            unanswered=evidence if isinstance(evidence, Call) and unanswered else None,
        )


def rule(
    identifier: str,
    title: str = "",
    *,
    over: Callable[[Traffic], Sequence[Thing]],
    checks: str | tuple[str, ...] | None = None,
    absent: str = "",
    untested: str = _NOTHING_TO_JUDGE,
    transports: tuple[str, ...] = TRANSPORTS,
    implied_by: str | tuple[str, ...] = (),
    explains: tuple[Cause, ...] = (),
    outcome: Outcome = Outcome.FAILED,
    live_only: bool = False,
    single_message: bool = False,
    client_checks: str = "",
    client_absent: str = "",
) -> Callable[[Judge[Thing]], Judge[Thing]]:
    """Registers a function that yields what is wrong with one of the things that `over` selects.

    With nothing selected the rule is untested; or skipped, if `absent` says why a party may have no such thing.
    It judges the party that its requirements bind. With `client_checks`, a requirement for clients, it is also
    registered as `client/IDENTIFIER`, with `client_absent` in place of `absent` if that is given.
    """
    requirements = _as_tuple(identifier.replace("/", ".") if checks is None else checks)

    def add(judge: Judge[Thing]) -> Judge[Thing]:
        check = Rule(
            id=identifier,
            title=title or (judge.__doc__ or identifier).removesuffix("."),
            requirements=requirements,
            party=requirement(requirements[0]).party if requirements else "server",
            transports=transports,
            implied_by=_as_tuple(implied_by),
            explains=explains,
            over=over,
            judge=judge,
            absent=absent,
            untested=untested,
            outcome=outcome,
            live_only=live_only,
            single_message=single_message,
        )
        register(check)
        if client_checks:
            register(
                replace(
                    check,
                    id=f"client/{identifier}",
                    party="client",
                    requirements=(client_checks,),
                    implied_by=(),
                    absent=client_absent or absent,
                )
            )
        return judge

    return add


def together(select: Callable[[Traffic], list[Thing]]) -> Callable[[Traffic], list[list[Thing]]]:
    """For `over`, where the things are judged as one list."""
    return lambda traffic: [found] if (found := select(traffic)) else []


def _as_tuple(names: str | tuple[str, ...]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names
