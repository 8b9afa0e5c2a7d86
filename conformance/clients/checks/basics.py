"""Whether the client does its task on an ordinary server, which every scenario builds on."""

from mcp_conformance.checks.check import CheckResult
from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.clients.context import ClientContext
from mcp_conformance.clients.define import check
from mcp_conformance.clients.view import REFUSED_CALL
from mcp_conformance.reports.model import Outcome

_CALLS_SHOWN = 4


@check("client/basics/call", "The client connects and calls add_numbers", checks=("client.basics.call",))
async def call(context: ClientContext) -> CheckResult:
    launch = await context.scripted()
    if launch.mock.called:
        return CheckResult(Outcome.PASSED)
    if launch.traffic.malformed:
        return CheckResult(Outcome.FAILED, f"it sent a request that is not valid HTTP: {launch.traffic.malformed[0]}")
    sent = [each.label for each in launch.calls if each.sent]
    text = f"the client {launch.ending} without calling add_numbers" + (f", after {sent[-1]}" if sent else "")
    if launch.exit.status == 0:  # more likely a command that does something else than a client that cannot
        task = "connect, list the tools, call add_numbers with a and b, and close"
        return CheckResult(Outcome.ERROR, f"{text}; it must {task}")
    return CheckResult(Outcome.FAILED, text, [*launch.calls[-_CALLS_SHOWN:]])


@check("client/basics/exit", "The client exits with status 0 after its call", checks=("client.basics.exit",))
async def exit_status(context: ClientContext) -> CheckResult:
    launch = await context.ordinary()
    if launch.exit.status == 0:
        return CheckResult(Outcome.PASSED)
    text = f"add_numbers had its result, and the client {launch.ending}"
    return CheckResult(Outcome.FAILED, text, [*launch.calls[-2:]])


@check(
    "client/basics/exit-on-error",
    "The client exits with another status than 0 when its call gets an error",
    checks=("client.basics.exit",),
)
async def exit_on_error(context: ClientContext) -> CheckResult:
    ordinary = await context.ordinary()
    refused = await context.scripted([REFUSED_CALL])
    if refused.exit.status == 0:
        text = "tools/call got error -32603, and the client exited with status 0"
        return CheckResult(Outcome.FAILED, text, [*refused.calls[-_CALLS_SHOWN:]])
    if refused.exit.status is None:
        raise NotTestableError(f"after the error, the client {refused.ending}")
    if refused.exit.status == ordinary.exit.status:
        raise NotTestableError(f"the client {ordinary.ending} after a result too")
    return CheckResult(Outcome.PASSED)


@check(
    "client/tools/error-flag",
    "A result with isError is not passed on as a success",
    checks=("client.tools.error-flag",),
)
async def error_flag(context: ClientContext) -> CheckResult:
    ordinary = await context.ordinary()
    if not ordinary.exit.printed_word:
        raise NotApplicableError("the client does not print its result")
    flagged = await context.scripted([{"on": "tools/call", "result": {"isError": True}}])
    endings = {
        (each.exit.status, each.exit.output.replace(each.mock.word.encode(), b"")) for each in (ordinary, flagged)
    }
    if len(endings) > 1:
        return CheckResult(Outcome.PASSED)
    text = "the result of tools/call had isError: true, and the client's exit status and output were those of a success"
    return CheckResult(Outcome.FAILED, text, [*flagged.calls[-2:]])
