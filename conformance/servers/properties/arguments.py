"""What must hold for any arguments of a tool. All these properties judge one set of generated calls."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from mcp_conformance.checks.check import CheckResult, summarize
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.checks.registry import register
from mcp_conformance.jsondata import Object, brief, dig, pointer
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.server.tool_results import reported_failure
from mcp_conformance.rules.server.tools import is_final, output_flaws
from mcp_conformance.rules.server.usage import error_of, reached_handler
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders import cached
from mcp_conformance.servers.properties import paste
from mcp_conformance.servers.properties.calls import CallGenerator, GeneratedCall
from mcp_conformance.servers.properties.plan import has_parameters
from mcp_conformance.servers.scenario.patterns import ANSWERED, FAILURE, RESULT, SUCCESS
from mcp_conformance.wire.records import End

_REASONS_SHOWN = 3


class Miss(NamedTuple):
    text: str
    expect: Object  # for the scenario to paste
    outcome: Outcome = Outcome.FAILED


@dataclass(frozen=True, kw_only=True, eq=False)
class Property(ActiveCheck):
    covers: Callable[[GeneratedCall], bool]
    judge: Callable[[GeneratedCall], Miss | None]
    concerns: Callable[[Object], bool] = lambda tool: True  # the tools that could have such a call
    absent: str = ""  # why it is skipped where there is none
    rare: bool = False  # ordinary schemas may give rise to no such call
    alone: bool = True  # a generated value may kill the server

    def applies_to(self, call: GeneratedCall) -> bool:
        return not (call.excused or call.last.disregarded or call.last.cancellation) and self.covers(call)

    async def run(self, context: ServerContext) -> CheckResult:
        tools = context.profile.tools.values()
        if tools and not any(map(self.concerns, tools)):
            raise NotApplicableError(self.absent)
        generator = await _generate(context)
        calls = sorted(filter(self.applies_to, generator.calls.values()), key=_size)
        notes = [f"{name}: {reason}" for name, reason in generator.cut_short.items()]
        if len(notes) > _REASONS_SHOWN:
            notes[_REASONS_SHOWN:] = [f"{len(notes) - _REASONS_SHOWN:,} more tools were cut short"]
        if not calls and not notes and self.rare:
            raise NotApplicableError(self.absent)
        if not calls:
            raise NotTestableError("; ".join(["no call could show it", *(notes or ["--mcp-call allows more tools"])]))
        smallest: dict[str, tuple[GeneratedCall, Miss]] = {}
        for call in calls:
            if call.name not in smallest and (miss := self.judge(call)):
                smallest[call.name] = call, miss
        tested = len({call.name for call in calls})
        if not smallest:
            return CheckResult(Outcome.PASSED, "; ".join([f"{len(calls):,} calls to {tested:,} tools", *notes]))
        misses = sorted(smallest.values(), key=lambda found: found[1].outcome is Outcome.WARNED)
        result, (call, miss) = summarize([_failure(*found) for found in misses], tested), misses[0]
        step = paste.sending(call.request)
        if call.answers or len(call.rounds) > 1:
            step["answers"] = call.answers
        scenario = paste.scenario(self.id.partition("/")[2], context.revision, [step | {"expect": miss.expect}])
        return replace(result, message=f"{result.message}\n{scenario}")


@cached
async def _generate(context: ServerContext) -> CallGenerator:
    def is_faulty(call: GeneratedCall) -> bool:
        return any(each.applies_to(call) and each.judge(call) for each in PROPERTIES)

    generator = CallGenerator(context, is_faulty)
    await generator.run()
    return generator


def _size(call: GeneratedCall) -> tuple[bool, int, str]:
    text = json.dumps(call.params, ensure_ascii=False)
    return "arguments" not in call.params, len(text), text


def _failure(call: GeneratedCall, miss: Miss) -> CheckResult:
    last, params = call.last, call.params
    given = brief(params["arguments"], 120) if "arguments" in params else "no arguments"
    text = f"{last.label} with {given}: {miss.text}"
    return CheckResult(miss.outcome, text, [last], [last.label], unanswered=last if last.result is None else None)


def _requires_response(call: GeneratedCall) -> bool:
    # HTTP may refuse a request before JSON-RPC sees it, and a session may end at any time.
    has_ended = call.last.end in (End.COMPLETE, End.TIMEOUT, End.DIED) and call.last.status not in (401, 403, 404)
    return bool(call.last.reply) or has_ended


def _unanswered(call: GeneratedCall) -> Miss | None:
    return None if call.last.reply else Miss(f"got {call.last.outcome}", ANSWERED)


def _is_valid(call: GeneratedCall) -> bool:
    """Whether valid arguments reached the tool."""
    # These official fixtures are defined for the stateless era only.
    out_of_era = call.name.startswith("test_input_required_") and not call.last.connection.stateless
    return not call.breach and not out_of_era and reached_handler(call.last, call.item)


def _called_unknown(call: GeneratedCall) -> Miss | None:
    """Only the error code is proof. The words are a guess."""
    name, text = re.escape(call.name), f"{error_of(call.last)}; it is listed, so it should exist"
    denial = rf"(unknown tool|no such tool|tool not found)\W+{name}\W*$|tool\W+{name}\W+(is |was )?not found\W*$"
    if call.tool_works:
        return None
    if dig(call.last.error, "code") == -32601:
        return Miss(text, SUCCESS)
    return Miss(text, SUCCESS, Outcome.WARNED) if re.search(denial, call.last.error_text, re.IGNORECASE) else None


def _protocol_error(call: GeneratedCall) -> Miss | None:
    last = call.last
    # Until 2025-11-25, arguments that a tool finds wrong are listed among the protocol errors.
    is_allowed = dig(last.error, "code") == -32602 and last.connection.revision < "2025-11-25"
    if last.error is None or is_allowed or _called_unknown(call):
        return None
    return Miss(f"{error_of(last)}; a failure on valid arguments calls for a result with isError", RESULT)


def _crashed(call: GeneratedCall) -> Miss | None:
    """The checks of its form report a JSON-RPC error, and tools/listed-usable a tool that never works."""
    if dig(call.last.result, "isError") is not True or not call.tool_works or not (crash := call.crash):
        return None
    said = {"content": {"$$contains": {"text": {"$$contains": {"$$literal": call.last.error_text[:60]}}}}}
    return Miss(f"{error_of(call.last)}; {crash}", {"result": {"$$not": said | {"isError": True}}})


def _has_output(call: GeneratedCall) -> bool:
    return not call.breach and "outputSchema" in call.item and is_final(call.last) and call.succeeded


def _output_mismatch(call: GeneratedCall) -> Miss | None:
    if not (flaws := output_flaws(call.last, call.item)):
        return None
    faulty = {"structuredContent": paste.showing(flaws[0], dig(call.last.result, "structuredContent"))}
    return Miss(flaws[0].within("/structuredContent"), {"result": {"$$not": faulty | SUCCESS["result"]}})


def _is_breach(call: GeneratedCall, *, coercible: bool) -> bool:
    return bool(call.breach and call.breach.coercible == coercible and reached_handler(call.last, call.item))


def _accepted(call: GeneratedCall) -> Miss | None:
    if not (is_final(call.last) and call.succeeded) or call.last.error is not None:
        return None
    said = reported_failure(call.last)
    text = f"the result, which says {brief(said)}, lacks isError" if said else "the call succeeded"
    return Miss(f"{_violation(call)}, yet {text}", FAILURE)


def _wrong_form_of_refusal(call: GeneratedCall) -> Miss | None:
    last = call.last
    # The other revisions also allow -32602.
    if last.error is not None and last.connection.revision == "2025-11-25":
        called_for = "a result with isError, which the model gets to see"
    elif dig(last.error, "code") == -32603:
        called_for = "a refusal"
    else:
        return None
    text = f"{error_of(last)}; {_violation(call)}, which calls for {called_for}"
    return Miss(text, {"$$not": {"error": {"code": dig(last.error, "code")}}})


def _violation(call: GeneratedCall) -> str:
    assert call.breach
    return f"{pointer(call.breach.path)} breaks `{call.breach.keyword}`"


PROPERTIES = [
    Property(
        id="tools/any-arguments-answered",
        title="A call is answered, whatever its arguments",
        requirements=("tools.call",),
        covers=_requires_response,
        judge=_unanswered,
    ),
    Property(
        id="tools/listed-tools-exist",
        title="A tool that is listed can be called",
        requirements=("tools.call",),
        implied_by=("tools/listed-usable",),
        covers=_is_valid,
        judge=_called_unknown,
    ),
    Property(
        id="tools/failures-are-results",
        title="Valid arguments get a result, with isError if the tool fails",
        requirements=("tools.execution-error",),
        implied_by=("migration/works-in-both-eras",),
        covers=_is_valid,
        judge=_protocol_error,
    ),
    Property(
        id="tools/no-crash",
        title="No arguments crash a tool that otherwise works",
        requirements=("tools.no-crash",),
        covers=lambda call: reached_handler(call.last, call.item),
        judge=_crashed,
    ),
    Property(
        id="tools/generated-results-fit",
        title="Any valid arguments give a result that fits the outputSchema",
        requirements=("tools.structured-conforms",),
        covers=_has_output,
        judge=_output_mismatch,
        concerns=lambda tool: "outputSchema" in tool,
        absent="no tool has an outputSchema",
    ),
    Property(
        id="tools/invalid-arguments-refused",
        title="Arguments that break the inputSchema are refused",
        requirements=("tools.validates-input", "tool-schemas.dialect-applied"),
        covers=partial(_is_breach, coercible=False),
        judge=_accepted,
        concerns=has_parameters,
        absent="no tool has parameters",
    ),
    Property(
        id="tools/no-silent-repair",
        title="Invalid arguments are not quietly dropped, filled in or converted",
        requirements=("tools.no-silent-repair",),
        implied_by=("tools/invalid-arguments-refused",),
        covers=partial(_is_breach, coercible=True),
        judge=_accepted,
        concerns=has_parameters,
        absent="no tool that may be called has arguments that invite repair",
        rare=True,
    ),
    Property(
        id="tools/refusal-form",
        title="Invalid arguments are refused in the form that the revision gives",
        requirements=("tools.refusal-form",),
        implied_by=("tools/failures-are-results", "tools/arguments-optional"),
        covers=lambda call: bool(call.breach) and not call.succeeded and reached_handler(call.last, call.item),
        judge=_wrong_form_of_refusal,
        concerns=has_parameters,
        absent="no invalid arguments were refused",
        rare=True,
    ),
]
for each in PROPERTIES:
    register(each)
