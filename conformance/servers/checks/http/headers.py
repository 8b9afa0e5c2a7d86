"""Working requests with another Mcp-Method or Mcp-Name. The rule headers/mismatch-error judges how they are refused."""

from mcp_conformance.jsondata import Object
from mcp_conformance.servers.checks.define import check
from mcp_conformance.servers.context import ServerContext
from mcp_conformance.servers.finders.working import named_requests, requests
from mcp_conformance.servers.scenario.cases import Cases
from mcp_conformance.servers.scenario.steps import Case
from mcp_conformance.wire.mirroring import base64_form, header_value

Variant = tuple[str, Object]  # a label and a step

REFUSED: Object = {"expect": {"result": {"$$exists": False}}}
# The tool, prompt or resource itself may still refuse the request.
ACCEPTED: Object = {
    "expect": {"answered": True, "$$not": {"error": {"code": {"$$anyOf": [-32020, -32600]}}}},
    "otherwise": "its headers match its body",
}
# Its base64 form holds + and /, which the URL-safe alphabet lacks.
WIDE_TEXT = "unknown:世界???>>>"


def with_header(request: Object, name: str, text: str, outcome: Object) -> Variant:
    step = {"send": request["method"], "params": request["params"], "headers": {name: text}}
    return f"{name}: {text}", step | outcome


@check(
    "headers/method-matches",
    "An Mcp-Method that differs from the body's method is refused",
    checks="headers.method-matches",
)
async def method_matches(context: ServerContext, cases: Cases) -> None:
    first, *others = await context.once(requests)
    method = first["method"]
    wrong = [(first, text) for text in ("prompts/list", method.upper(), base64_form(method), method + "s", "")]
    wrong += [(request, method) for request in others]
    await cases.each([with_header(request, "Mcp-Method", text, REFUSED) for request, text in wrong], Case.run)


@check(
    "headers/name-matches",
    "An Mcp-Name that differs from the body's name or uri is refused",
    checks="headers.name-matches",
    implied_by=("headers/method-matches",),
)
async def name_matches(context: ServerContext, cases: Cases) -> None:
    named = await context.once(named_requests)
    others = [(each, text) for each in named for text in (each["name"] + "-2", each["name"].swapcase())]
    wrong = [(request, header_value(text)) for request, text in others if text != request["name"]]
    wrong += [(named[0], text) for text in (base64_form("another"), "", header_value(named[0]["name"][:-1]))]
    await cases.each([with_header(request, "Mcp-Name", text, REFUSED) for request, text in wrong], Case.run)


@check(
    "headers/name-decoded",
    "An Mcp-Name in the base64 form is decoded before it is compared",
    checks="headers.base64-decoded",
)
async def name_decoded(context: ServerContext, cases: Cases) -> None:
    named = await context.once(named_requests)
    key = "uri" if "uri" in named[-1]["params"] else "name"
    unknown = named[-1] | {"name": WIDE_TEXT, "params": {key: WIDE_TEXT}}
    await cases.each(
        [with_header(request, "Mcp-Name", base64_form(request["name"]), ACCEPTED) for request in [*named, unknown]],
        Case.run,
    )
