"""Says what a step expected and what it got."""

from mcp_conformance.engine.matcher import Mismatch
from mcp_conformance.engine.view import HTTP_KEYS
from mcp_conformance.jsondata import Object, brief, dig
from mcp_conformance.transports.record import Exchange


def of_miss(step: Object, missed: Mismatch, exchange: Exchange | None) -> str:
    if "otherwise" in step and exchange and "wait" not in step:
        return f"{exchange.subject} got {_got(exchange)}: {step['otherwise']}"
    if "otherwise" in step:
        return f"{step['otherwise']} ({missed})"
    if not exchange:
        return f"{step.get('check', 'the connection')}: {missed}"
    if wanted := _whole_expectation(missed):
        return f"{exchange.subject}: expected {wanted}, got {_got(exchange)}"
    return f"{exchange.subject}: {missed}"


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


def _got(exchange: Exchange) -> str:
    if dig(exchange.result, "isError") is True:
        return "a result with isError"
    said = dig(exchange.error, "message")
    return exchange.outcome + (f" {brief(said)}" if isinstance(said, str) else "")
