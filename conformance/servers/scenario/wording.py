"""Says what a step expected and what it got."""

from mcp_conformance.checks.matcher import Mismatch
from mcp_conformance.jsondata import Object, brief, dig
from mcp_conformance.servers.scenario.view import HTTP_KEYS
from mcp_conformance.wire.conversation import Call


def of_miss(step: Object, missed: Mismatch, call: Call | None) -> str:
    if "otherwise" in step and call and "wait" not in step:
        return f"{call.label} got {_got(call)}: {step['otherwise']}"
    if "otherwise" in step:
        return f"{step['otherwise']} ({missed})"
    if not call:
        return f"{step.get('check', 'the connection')}: {missed}"
    if wanted := _whole_expectation(missed):
        return f"{call.label}: expected {wanted}, got {_got(call)}"
    return f"{call.label}: {missed}"


def of_unexpected_error(call: Call) -> str:
    said = f" {brief(call.error_text, 200)}" if call.result is not None and call.error_text else ""
    return f"{call.label} got {_got(call)}{said}; if that is intended, say so with `expect`"


def _whole_expectation(missed: Mismatch) -> str:
    """What was expected, where the reply is of another kind altogether; empty where only a detail is wrong."""
    lacking = missed.found == "nothing"
    match missed.path:
        case ():
            return missed.expected
        case ("result",) if missed.expected == "nothing":
            return "a refusal"
        case ("result",) if lacking:
            return "a result"
        case ("error",) if lacking:
            return "an error"
        case (member,) if lacking and member in HTTP_KEYS:
            return missed.expected
    return ""


def _got(call: Call) -> str:
    if dig(call.result, "isError") is True:
        return "a result with isError"
    said = dig(call.error, "message")
    return call.outcome + (f" {brief(said)}" if isinstance(said, str) else "")
