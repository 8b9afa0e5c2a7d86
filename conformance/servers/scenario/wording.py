"""Says what a step expected and what it got."""

from mcp_conformance.checks.matcher import Mismatch
from mcp_conformance.jsondata import Object, brief, dig
from mcp_conformance.servers.scenario.view import HTTP_KEYS
from mcp_conformance.wire.conversation import Call

_ERROR_LENGTH = 300


def of_miss(step: Object, missed: Mismatch, call: Call | None) -> str:
    if "otherwise" in step and call and "wait" not in step:
        return f"{call.label} got {_got(call)}: {step['otherwise']}"
    if "otherwise" in step:
        return f"{step['otherwise']} ({missed})"
    if not call:
        return f"{step.get('check', 'the connection')}: {missed}"
    if wanted := _whole_expectation(missed):
        code = dig(step, "expect", "error", "code")
        if wanted == "an error" and isinstance(code, int):
            wanted = f"error {code}"
        return f"{call.label}: expected {wanted}, got {_got(call)}"
    if call.result is not None and call.refused and missed.path[:1] == ("result",):
        return f"{call.label} got {_got(call)}, so {missed}"
    return f"{call.label}: {missed}"


def of_unexpected_error(call: Call) -> str:
    return f"{call.label} got {_got(call)}; if that is intended, say so with `expect`"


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
        return f"a result with isError {brief(call.error_text, _ERROR_LENGTH)}"
    return call.outcome + (f" {brief(call.error_text, _ERROR_LENGTH)}" if call.error_text else "")
