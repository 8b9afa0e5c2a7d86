"""Requests that differ from working ones only in their id, their method or their params."""

from mcp_conformance.checks.exceptions import NotApplicableError, NotTestableError
from mcp_conformance.jsondata import Json, dig
from mcp_conformance.reports.model import Outcome
from mcp_conformance.rules.server.errors import NAMED_BY
from mcp_conformance.servers.checks import Case, Cases, ServerContext, check
from mcp_conformance.servers.checks.writing import served_again
from mcp_conformance.servers.driver.requests import encode
from mcp_conformance.servers.finders.working import named_requests, requests, step_for
from mcp_conformance.servers.scenario.patterns import RESULT

# A session may use an id only once. The first row goes with the cheapest request, and the second with one method each.
_EDGE_IDS = (0, "", 2**53 - 1, "é ü 語 😀", ' "quoted\\" ', "Long-Mixed-Case-" * 10)
_TEXT_AND_NEGATIVE_IDS = ("7", -1, "007", -(2**31) - 1, "1e3", -2, "null", -3)
# With their ids, which vary since errors are often built apart from results.
_UNKNOWN_METHODS: dict[str, Json] = {
    "no/such-method": 91,
    "tools/no-such-method": "96",
    "tools/list/no-such-method": -91,
    "notifications/no-such-method": 93,  # the id makes it a request, whatever its name
    "rpc.no-such-method": 94,  # JSON-RPC reserves this prefix
    "roots/list": 95,  # the protocol has it, but only clients serve it
    "Tools/List": "ошибка",
    "constructor": 9007199254740990,  # found on every JavaScript object
}


@check("messages/any-id", checks="jsonrpc.any-id")
async def any_id(context: ServerContext, cases: Cases) -> None:
    """A request is served whatever its id."""
    working = await requests(context)
    pairs = [*((working[0], each) for each in _EDGE_IDS), *zip(working, _TEXT_AND_NEGATIVE_IDS, strict=False)]
    steps = [
        step_for(request, label=f"the id {encode(each).decode()}", envelope={"id": each}) for request, each in pairs
    ]
    await cases.run(steps, expect=RESULT)


@check(
    "messages/optional-arguments",
    checks="messages.optional-members",
    implied_by=("tools/arguments-optional", "prompts/arguments-optional"),
)
async def optional_arguments(context: ServerContext, cases: Cases) -> None:
    """A tool or prompt that needs no arguments is served without that member."""
    if not (bare := [each for each in await named_requests(context) if each["params"].get("arguments") == {}]):
        raise NotApplicableError("the tool and the prompt that were tried take arguments")
    steps = [step_for(each, params={"name": each["name"]}, expect=served_again(context, each)) for each in bare]
    await cases.run(steps, otherwise="it had no arguments member")


@check("errors/unknown-method", checks="jsonrpc.method-not-found", implied_by="errors/served-after-unknown-method")
async def unknown_method(context: ServerContext, cases: Cases) -> None:
    """An unknown method is refused with -32601."""
    # An error is always required, but only one transport of one era requires its code.
    for_other_code = Outcome.FAILED if context.stateless and context.transport == "http" else Outcome.WARNED

    async def send(case: Case, method: str) -> None:
        reply = await case.step(send=method, envelope={"id": _UNKNOWN_METHODS[method]}, expect={"error": {}})
        text = f"{method}: expected error -32601, got {case.last.outcome}"
        case.require(dig(reply, "error", "code") == -32601, text, outcome=for_other_code)

    await cases.each(_UNKNOWN_METHODS, send)


@check("errors/served-after-unknown-method", checks=("handshake.ping", "handshake.discover"), connection="own")
async def served_after_unknown_method(context: ServerContext, cases: Cases) -> None:
    """A valid request is served after an unknown method."""
    # One at a time shows which it was, but over HTTP each round trip may take a second.
    groups = [[method] for method in _UNKNOWN_METHODS] if context.transport == "stdio" else [list(_UNKNOWN_METHODS)]
    async with cases.case() as case:
        await case.step(send=context.probe_method, assume=RESULT)
        for methods in groups:
            await context.each(methods, lambda method: case.step(send=method))
            for call in case.calls[-len(methods) :]:
                if not (call.reply or call.status):  # errors/unknown-method reports that
                    raise NotTestableError(f"{call.label} got {call.outcome}", call)
            cause = f"it was served until it got an unknown method ({', '.join(methods)})"
            await case.step(send=context.probe_method, expect=RESULT, otherwise=cause)


@check("errors/invalid-params", checks="jsonrpc.invalid-params", alone=True)
async def invalid_params(context: ServerContext, cases: Cases) -> None:
    """A request without a proper name or URI is refused."""
    methods = [method for method in NAMED_BY if context.profile.items(method.partition("/")[0] + "/list")]
    if context.stateless or dig(context.profile.capabilities, "resources", "subscribe") is not True:
        methods = [method for method in methods if method != "resources/subscribe"]
    if not methods:
        raise NotApplicableError("the server lists no tools, prompts or resources")
    refusal = {"$$anyOf": [{"error": {"$$exists": True}}, {"result": {"isError": True}}, {"status": {"$$min": 400}}]}
    steps = []
    for method in methods:
        key = NAMED_BY[method]
        steps.append({"label": f"{method} without {key}", "send": method, "params": {}})
        steps.append({"label": f"{method} with a number for {key}", "send": method, "params": {key: 5}})
    await cases.run(steps, expect=refusal, otherwise="it names nothing to act on, which calls for error -32602")
