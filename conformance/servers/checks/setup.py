"""Whether the server let itself be tested. A run that it kept from testing is an error, and never a pass."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from mcp_conformance.checks.check import CheckKind, CheckResult, summarize
from mcp_conformance.checks.registry import register
from mcp_conformance.jsondata import brief, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.server.usage import error_of
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.transports.http import OVERLOADED
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.logs import end_of_log
from mcp_conformance.wire.records import End

_LAST_CALLS_SHOWN = 4


@dataclass(frozen=True, kw_only=True, eq=False)
class Testable(ActiveCheck):
    async def run(self, context: ServerContext) -> CheckResult:
        if await context.endpoint.has_exited():
            await context.endpoint.record_exit()
        calls = [call for connection in context.pool.connections for call in connection.calls]
        requests = [call for call in calls if call.is_request and call.valid and call.response_required]
        _note_retries(context, calls)
        if proxy := context.profile.proxy:
            context.notes.append(
                f"A proxy stands in front ({proxy}), and may add or remove the headers that are judged."
            )
        stops = (context.health.failure, context.endpoint.timeouts.gave_up, context.pool.gave_up)
        errors = [
            *(_error(f"the suite left checks untested, because {reason}") for reason in stops if reason),
            *_unexplained_exits(context),
            *_refusals(context, requests),
            *_unread_lists(context),
            *_unanswered_tools(context, requests),
        ]
        return summarize(errors, 0) if errors else CheckResult(Outcome.PASSED, f"{len(requests):,} valid requests")


def _error(text: str, *evidence: Call) -> CheckResult:
    return CheckResult(Outcome.ERROR, text, list(evidence))


def _got(call: Call) -> str:
    said = f" {brief(call.error_text, 200)}" if call.error_text else ""
    return call.disregarded or f"it got {call.outcome}{said}"


def _unread_lists(context: ServerContext) -> Iterator[CheckResult]:
    for method in context.profile.unread_lists:
        listing = context.profile.listings.get(method)
        pages = listing.pages if listing else []
        sent = [call for each in context.pool.connections for call in each.calls if call.method == method]
        # A page that met a limit is no part of the listing.
        failed = next((call for call in [*pages, *sent] if call.result is None), None)
        text = f"{method} could not be read whole, so what it lists is untested"
        if listing and listing.endless:
            yield _error(f"{text}: {listing.endless}", pages[-1])
        elif last := failed or next(reversed(pages or sent), None):
            read = sum(page.result is not None for page in pages)
            yield _error(f"{text}: {_got(last)}" + (f" after page {read:,}" if read else ""), last)
        else:
            yield _error(f"{method} could not be sent, so what it lists is untested")


def _refusals(context: ServerContext, requests: list[Call]) -> Iterator[CheckResult]:
    final = [call for call in requests if call not in context.endpoint.refusals.retried]
    refused = [call for call in final if _was_not_served(call)]
    last_served = max((call.order for call in final if call.result is not None), default=0)
    ended_refused = [call for call in final if call.method == context.probe_method and call.order > last_served][-1:]
    is_blocked = refused[1:] and any(_is_permanent(context, call) for call in ended_refused)
    if 2 * len(refused) > len(final) or is_blocked:
        [(cause, _)] = Counter(map(_got, refused)).most_common(1)
        example = next(call for call in refused if _got(call) == cause)
        yield _error(f"{len(refused):,} of {len(final):,} valid requests were not served: {cause}", example)
    elif throttled := [call for call in refused if call.disregarded]:
        context.notes.append(
            f"{len(throttled):,} requests were not served, so some checks are untested: {_got(throttled[0])}."
        )
        if quota := context.endpoint.refusals.first_over_quota:
            context.notes.append(
                f"{quota.label} worked at first, and then kept failing: {error_of(quota)}. "
                "If the server has no quota, look for something that it uses up, such as a pool's connections."
            )


def _is_permanent(context: ServerContext, call: Call) -> bool:
    """The last probe of a run may meet a limit that is known to pass."""
    refusals = context.endpoint.refusals
    passes = refusals.has_limit_like(call) and not refusals.lasting_limit and call.status not in OVERLOADED
    return bool(call.disregarded) and not passes


def _was_not_served(call: Call) -> bool:
    failed = call.was_dropped or call.status in (401, 403) or dig(call.error, "code") == -32603
    return bool(call.disregarded) or (failed and call.method != "tools/call")


def _unanswered_tools(context: ServerContext, requests: list[Call]) -> Iterator[CheckResult]:
    for name in sorted(context.call_policy.chosen):
        calls = [call for call in requests if call.method == "tools/call" and call.params.get("name") == name]
        if calls and not any(call.reply and not call.disregarded and not call.cancellation for call in calls):
            yield _error(f"the tool {name}, which you named, was never answered: {_got(calls[0])}", calls[0])


def _unexplained_exits(context: ServerContext) -> Iterator[CheckResult]:
    """Exits that no request was open for, and that no other finding therefore reports."""
    recording = context.endpoint.recording
    if context.health.fatal_departure:
        advice = "Catch what fails when a client is gone, such as a send from a timer or a handler that still runs."
        yield _error(f"{context.health.fatal_departure}\n{advice}")
        return
    for each in recording.connections:
        if each.end is not End.DIED:
            continue
        if each.transport == "process" and not context.health.crash_was_traced:
            before = [call for other in recording.connections for call in other.calls if call.status]
            calls = sorted((call for call in before if call.started < each.ended), key=lambda call: call.order)
        elif each.transport == "stdio" and each.judged_in == context.revision:
            calls = [call for call in each.calls if call.started < each.ended]
            if any(call.end is End.DIED or call.crash_reason for call in calls) or not calls:
                continue
        else:
            continue
        last = ", ".join(call.label for call in calls[-_LAST_CALLS_SHOWN:])
        cause = f"the last that it was sent: {last}"
        sent = (call for other in recording.connections for call in other.calls if call.is_request and call.http)
        if dropped := [call for call in sent if call.end is End.DIED and not call.reply]:
            cause = f"the first request that it dropped: {min(dropped, key=lambda call: call.order).label}"
        yield _error(f"{each.end_detail} during the run; {cause}{end_of_log(each)}")


def _note_retries(context: ServerContext, calls: list[Call]) -> None:
    retried = [call for call in calls if call in context.endpoint.refusals.retried and call.origin != "control"]
    retried = [call for call in retried if call.disregarded]  # the others were only repeated to confirm a refusal
    paused = [
        call for call in calls if call.http and any(each.status in OVERLOADED for each in call.http.responses[:-1])
    ]
    if retried or paused:
        first = retried[0].disregarded if retried else "it got HTTP 429 or 503"
        context.notes.append(f"{len(retried) + len(paused):,} requests had to be sent again. The first: {first}.")


register(
    Testable(
        id="setup/testable",
        title="The server stays up and serves enough requests to be judged",
        kind=CheckKind.SETUP,
        reads_traffic=True,
    )
)
