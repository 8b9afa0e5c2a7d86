"""Working requests with another Mcp-Method or Mcp-Name. The rule headers/mismatch-error judges how they are refused."""

from mcp_conformance.jsondata import Object
from mcp_conformance.servers.checks import Cases, ServerContext, check
from mcp_conformance.servers.finders.working import named_requests, requests, step_for
from mcp_conformance.servers.scenario.patterns import NO_RESULT
from mcp_conformance.wire.mirroring import base64_form, header_value

# The tool, prompt or resource itself may still refuse the request.
ACCEPTED: Object = {
    "expect": {"answered": True, "$$not": {"error": {"code": {"$$anyOf": [-32020, -32600]}}}},
    "otherwise": "its headers match its body",
}
# Its base64 form holds + and /, which the URL-safe alphabet lacks.
NON_ASCII_TEXT = "unknown:世界???>>>"


def with_header(request: Object, name: str, text: str) -> Object:
    return step_for(request, label=f"{name}: {text}", headers={name: text})


@check("headers/method-matches")
async def method_matches(context: ServerContext, cases: Cases) -> None:
    """An Mcp-Method that differs from the body's method is refused."""
    first, *others = await requests(context)
    method = first["method"]
    texts = ("prompts/list", method.upper(), base64_form(method), method + "s", "")
    wrong = [(first, text) for text in texts if text != method] + [(request, method) for request in others]
    await cases.run([with_header(request, "Mcp-Method", text) for request, text in wrong], expect=NO_RESULT)


@check("headers/name-matches", implied_by="headers/method-matches")
async def name_matches(context: ServerContext, cases: Cases) -> None:
    """An Mcp-Name that differs from the body's name or uri is refused."""
    named = await named_requests(context)
    others = [(each, text) for each in named for text in (each["name"] + "-2", each["name"].swapcase())]
    wrong = [(request, header_value(text)) for request, text in others if text != request["name"]]
    wrong += [(named[0], text) for text in (base64_form("another"), "", header_value(named[0]["name"][:-1]))]
    await cases.run([with_header(request, "Mcp-Name", text) for request, text in wrong], expect=NO_RESULT)


@check("headers/name-decoded", checks="headers.base64-decoded")
async def name_decoded(context: ServerContext, cases: Cases) -> None:
    """An Mcp-Name in the base64 form is decoded before it is compared."""
    named = await named_requests(context)
    key = "uri" if "uri" in named[-1]["params"] else "name"
    unknown = named[-1] | {"name": NON_ASCII_TEXT, "params": {key: NON_ASCII_TEXT}}
    steps = [with_header(request, "Mcp-Name", base64_form(request["name"])) for request in [*named, unknown]]
    await cases.run(steps, **ACCEPTED)
