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
from mcp_conformance.jsondata import Object, as_object, brief, dig, pointer
from mcp_conformance.reports.model import Outcome
from mcp_conformance.servers.active import ActiveCheck
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.tools import complaint, outcome_of_tool, output_flaws
from mcp_conformance.servers.properties import paste
from mcp_conformance.servers.properties.calls import (
    Exploration,
    Explorer,
    GeneratedCall,
    has_parameters,
    is_turned_away,
)
from mcp_conformance.spec.revisions import is_stateless
from mcp_conformance.wire.records import End

_OBSTACLES_SHOWN = 3
# These say that the request lacks a header, a capability, a version or a visit to a URL. Other checks judge them.
_NOT_THE_TOOLS = (-32020, -32021, -32022, -32042)


class Miss(NamedTuple):
    text: str
    expect: Object  # for the scenario to paste


@dataclass(frozen=True, kw_only=True, eq=False)
class Property(ActiveCheck):
    covers: Callable[[GeneratedCall], bool]
    judge: Callable[[GeneratedCall], Miss | None]
    concerns: Callable[[Object], bool] = lambda tool: True  # the tools that could have such a call
    absent: str = ""  # why it is skipped where there is none
    rare: bool = False  # ordinary schemas may give rise to no such call
    alone: bool = True  # a generated value may kill the server

    async def run(self, context: ServerContext) -> CheckResult:
        tools = context.profile.tools.values()
        if tools and not any(map(self.concerns, tools)):
            raise NotApplicableError(self.absent)
        found = await context.once(_explore)
        calls = [call for call in found.calls if self.covers(call)]
        notes = _notes(found)
        if not calls and not notes and self.rare:
            raise NotApplicableError(self.absent)
        if not calls:
            raise NotTestableError("; ".join(["no call could show it", *(notes or ["--mcp-call allows more tools"])]))
        smallest: dict[str, tuple[GeneratedCall, Miss]] = {}
        for call in sorted(calls, key=_size):
            if call.item["name"] not in smallest and (miss := self.judge(call)):
                smallest[call.item["name"]] = call, miss
        tested = len({call.item["name"] for call in calls})
        if not smallest:
            return CheckResult(Outcome.PASSED, "; ".join([f"{len(calls):,} calls to {tested:,} tools", *notes]))
        verdict = summarize([_failure(*each) for each in smallest.values()], tested)
        call, miss = next(iter(smallest.values()))
        step = paste.sending(call.request)
        if call.request.answers or len(call.rounds) > 1:
            step["answers"] = call.request.answers
        scenario = paste.scenario(self.id.partition("/")[2], context.revision, [step | {"expect": miss.expect}])
        return replace(verdict, message=f"{verdict.message}\n{scenario}")


async def _explore(context: ServerContext) -> Exploration:
    return await Explorer(
        context, lambda call: any(each.covers(call) and each.judge(call) for each in PROPERTIES)
    ).run()


def _size(call: GeneratedCall) -> tuple[bool, int, str]:
    text = json.dumps(call.request.params)
    return "arguments" not in call.request.params, len(text), text


def _notes(found: Exploration) -> list[str]:
    notes = [f"{name}: {reason}" for name, reason in found.obstacles.items()]
    if len(notes) > _OBSTACLES_SHOWN:
        notes[_OBSTACLES_SHOWN:] = [f"{len(notes) - _OBSTACLES_SHOWN:,} more tools were cut short"]
    if found.left_out:
        notes.append(f"{found.left_out:,} tools were left out; name them in --mcp-call, or pass --mcp-examples")
    return notes


def _failure(call: GeneratedCall, miss: Miss) -> CheckResult:
    last, params = call.rounds[-1], call.request.params
    given = brief(params["arguments"], 120) if "arguments" in params else "no arguments"
    text = f"{last.label} with {given}: {miss.text}"
    return CheckResult(Outcome.FAILED, text, [last], [last.label], unanswered=last if last.result is None else None)


def _is_owed_an_answer(call: GeneratedCall) -> bool:
    last = call.rounds[-1]
    excused = is_turned_away(last) or (last.http and last.http.status == 404)  # a session may end at any time
    return bool(last.reply) or (last.end in (End.COMPLETE, End.TIMEOUT, End.DIED) and not excused)


def _unanswered(call: GeneratedCall) -> Miss | None:
    last = call.rounds[-1]
    return None if last.reply else Miss(f"got {last.outcome}", {"answered": True})


def _reached_the_tool(call: GeneratedCall) -> bool:
    """Whether valid arguments were answered, and nothing but the tool can explain how."""
    last = call.rounds[-1]
    wants_a_task = dig(call.item, "execution", "taskSupport") == "required"
    # These official fixtures are defined for the stateless era only.
    out_of_era = call.item["name"].startswith("test_input_required_") and not is_stateless(last.connection.revision)
    elsewhere = wants_a_task or out_of_era or is_turned_away(last) or dig(last.error, "code") in _NOT_THE_TOOLS
    return bool(last.reply) and last.valid and not call.breach and not elsewhere


def _disowned(call: GeneratedCall) -> Miss | None:
    last, name = call.rounds[-1], re.escape(call.item["name"])
    denial = rf"(unknown tool|no such tool|tool not found)\W+{name}\W*$|tool\W+{name}\W+(is |was )?not found\W*$"
    if dig(last.error, "code") == -32601 or re.search(denial, complaint(last), re.IGNORECASE):
        return Miss(
            "it is listed, yet the server says that it does not exist", {"result": {"isError": {"$$not": True}}}
        )
    return None


def _protocol_error(call: GeneratedCall) -> Miss | None:
    last = call.rounds[-1]
    # Until 2025-11-25, arguments that a tool finds wrong are listed among the protocol errors.
    excused = dig(last.error, "code") == -32602 and last.connection.revision < "2025-11-25"
    if last.error is None or excused or _disowned(call):
        return None
    return Miss(f"the arguments are valid, yet it got {last.outcome}, not a result with isError", {"result": {}})


def _has_output(call: GeneratedCall) -> bool:
    result = outcome_of_tool(call.rounds[-1])
    return not call.breach and "outputSchema" in call.item and result is not None and not result.get("isError")


def _misfit(call: GeneratedCall) -> Miss | None:
    result = as_object(call.rounds[-1].result)
    if not (flaws := output_flaws(result, call.item, call.rounds[-1].connection.revision)):
        return None
    faulty = {"structuredContent": paste.showing(flaws[0], result.get("structuredContent"))}
    return Miss(flaws[0].within("/structuredContent"), {"result": {"$$not": faulty | {"isError": {"$$not": True}}}})


def _is_breach(call: GeneratedCall, *, coercible: bool) -> bool:
    last = call.rounds[-1]
    return bool(call.breach and call.breach.coercible == coercible and last.reply and not is_turned_away(last))


def _accepted(call: GeneratedCall) -> Miss | None:
    assert call.breach
    result = outcome_of_tool(call.rounds[-1])
    if result is None or result.get("isError") or call.rounds[-1].error is not None:
        return None
    text = f"{pointer(call.breach.path)} breaks `{call.breach.keyword}`, yet the call succeeded"
    return Miss(text, {"$$anyOf": [{"error": {}}, {"result": {"isError": True}}]})


def _is_refused_breach(call: GeneratedCall) -> bool:
    last = call.rounds[-1]
    elsewhere = is_turned_away(last) or dig(last.error, "code") in _NOT_THE_TOOLS
    return bool(call.breach and last.reply and last.valid and not call.succeeded and not elsewhere)


def _badly_refused(call: GeneratedCall) -> Miss | None:
    assert call.breach
    last = call.rounds[-1]
    # The other revisions also allow -32602.
    if last.error is not None and last.connection.revision == "2025-11-25":
        called_for = "a result with isError, which the model gets to see"
    elif dig(last.error, "code") == -32603:
        called_for = "a refusal"
    else:
        return None
    text = f"{pointer(call.breach.path)} breaks `{call.breach.keyword}` and got {last.outcome}, not {called_for}"
    return Miss(text, {"$$not": {"error": {"code": dig(last.error, "code")}}})


PROPERTIES = [
    Property(
        id="tools/any-arguments-answered",
        title="A call is answered, whatever its arguments",
        requirements=("tools.call",),
        covers=_is_owed_an_answer,
        judge=_unanswered,
    ),
    Property(
        id="tools/listed-tools-exist",
        title="A tool that is listed can be called",
        requirements=("tools.call",),
        # Only the first call: by the time of the later ones, the list may have changed.
        covers=lambda call: call.first.origin == "trial" and _reached_the_tool(call),
        judge=_disowned,
    ),
    Property(
        id="tools/failures-are-results",
        title="Valid arguments get a result, with isError if the tool fails",
        requirements=("tools.execution-error",),
        covers=_reached_the_tool,
        judge=_protocol_error,
    ),
    Property(
        id="tools/generated-results-fit",
        title="Any valid arguments give a result that fits the outputSchema",
        requirements=("tools.structured-conforms",),
        covers=_has_output,
        judge=_misfit,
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
        covers=_is_refused_breach,
        judge=_badly_refused,
        concerns=has_parameters,
        absent="no invalid arguments were refused",
        rare=True,
    ),
]
for each in PROPERTIES:
    register(each)
