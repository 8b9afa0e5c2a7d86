"""What must hold for any arguments of a tool. All these properties judge one set of generated calls."""

import json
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


@dataclass(frozen=True, kw_only=True, eq=False)
class Property(ActiveCheck):
    scenario_id: str  # of the scenario to paste
    covers: Callable[[GeneratedCall], bool]
    judge: Callable[[GeneratedCall], Miss | None]
    concerns: Callable[[Object], bool] = lambda tool: True  # the tools that could have such a call
    skip_reason: str = ""  # where there is no such tool
    may_have_no_calls: bool = False  # even with ordinary schemas; it is then skipped, and not untested
    alone: bool = True  # a generated value may kill the server

    def applies_to(self, call: GeneratedCall) -> bool:
        return not (call.excused or call.last.disregarded or call.last.cancellation) and self.covers(call)

    async def run(self, context: ServerContext) -> CheckResult:
        tools = context.profile.tools.values()
        if tools and not any(map(self.concerns, tools)):
            raise NotApplicableError(self.skip_reason)
        generator = await _generate(context)
        calls = sorted(filter(self.applies_to, generator.calls.values()), key=_size)
        notes = [f"{name}: {reason}" for name, reason in generator.incomplete.items()]
        if len(notes) > _REASONS_SHOWN:
            notes[_REASONS_SHOWN:] = [f"{len(notes) - _REASONS_SHOWN:,} more tools were cut short"]
        if not calls and not notes and self.may_have_no_calls:
            raise NotApplicableError(self.skip_reason)
        if not calls:
            raise NotTestableError("; ".join(["no call could show it", *(notes or ["--mcp-call allows more tools"])]))
        smallest: dict[str, tuple[GeneratedCall, Miss]] = {}
        for call in calls:
            if call.name not in smallest and (miss := self.judge(call)):
                smallest[call.name] = call, miss
        tested = len({call.name for call in calls})
        if not smallest:
            return CheckResult(Outcome.PASSED, "; ".join([f"{len(calls):,} calls to {tested:,} tools", *notes]))
        result = summarize([_failure(*found) for found in smallest.values()], tested)
        call, miss = next(iter(smallest.values()))
        step = paste.sending(call.request)
        if call.answers or len(call.rounds) > 1:
            step["answers"] = call.answers
        scenario = paste.scenario(self.scenario_id, context.revision, [step | {"expect": miss.expect}])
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
    return CheckResult(Outcome.FAILED, text, [last], [last.label], unanswered=last if last.result is None else None)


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


def _shows_whether_tool_exists(call: GeneratedCall) -> bool:
    """Any other refusal may come from the tool itself. tools/listed-usable reports one that never works."""
    return _is_valid(call) and (call.tool_works or dig(call.last.error, "code") == -32601)


def _called_unknown(call: GeneratedCall) -> Miss | None:
    if call.tool_works or dig(call.last.error, "code") != -32601:
        return None
    return Miss(f"{error_of(call.last)}; it is listed, so it should exist", SUCCESS)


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
        scenario_id="any-arguments-answered",
        title="A call is answered, whatever its arguments",
        requirements=("tools.call",),
        covers=_requires_response,
        judge=_unanswered,
    ),
    Property(
        id="tools/listed-tools-exist",
        scenario_id="listed-tools-exist",
        title="A tool that is listed can be called",
        requirements=("tools.call",),
        implied_by=("tools/listed-usable",),
        covers=_shows_whether_tool_exists,
        judge=_called_unknown,
    ),
    Property(
        id="tools/failures-are-results",
        scenario_id="failures-are-results",
        title="Valid arguments get a result, with isError if the tool fails",
        requirements=("tools.execution-error",),
        implied_by=("migration/works-in-both-eras", "tools/listed-usable"),
        covers=_is_valid,
        judge=_protocol_error,
    ),
    Property(
        id="tools/no-crash",
        scenario_id="no-crash",
        title="No arguments crash a tool that otherwise works",
        requirements=("tools.no-crash",),
        covers=lambda call: reached_handler(call.last, call.item),
        judge=_crashed,
    ),
    Property(
        id="tools/generated-results-fit",
        scenario_id="generated-results-fit",
        title="Any valid arguments give a result that fits the outputSchema",
        requirements=("tools.structured-conforms",),
        covers=_has_output,
        judge=_output_mismatch,
        concerns=lambda tool: "outputSchema" in tool,
        skip_reason="no tool has an outputSchema",
    ),
    Property(
        id="tools/invalid-arguments-refused",
        scenario_id="invalid-arguments-refused",
        title="Arguments that break the inputSchema are refused",
        requirements=("tools.validates-input", "tool-schemas.dialect-applied"),
        covers=partial(_is_breach, coercible=False),
        judge=_accepted,
        concerns=has_parameters,
        skip_reason="no tool has parameters",
    ),
    Property(
        id="tools/no-silent-repair",
        scenario_id="no-silent-repair",
        title="Invalid arguments are not quietly dropped, filled in or converted",
        requirements=("tools.no-silent-repair",),
        implied_by=("tools/invalid-arguments-refused",),
        covers=partial(_is_breach, coercible=True),
        judge=_accepted,
        concerns=has_parameters,
        skip_reason="no tool that may be called has arguments that invite repair",
        may_have_no_calls=True,
    ),
    Property(
        id="tools/refusal-form",
        scenario_id="refusal-form",
        title="Invalid arguments are refused in the form that the revision gives",
        requirements=("tools.refusal-form",),
        implied_by=("tools/failures-are-results", "tools/arguments-optional"),
        covers=lambda call: bool(call.breach) and not call.succeeded and reached_handler(call.last, call.item),
        judge=_wrong_form_of_refusal,
        concerns=has_parameters,
        skip_reason="no invalid arguments were refused",
        may_have_no_calls=True,
    ),
]
for each in PROPERTIES:
    register(each)
