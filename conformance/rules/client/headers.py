"""The headers in which a stateless client repeats parts of its request."""

from mcp_conformance.jsondata import Object, brief, dig
from mcp_conformance.rules.client.selection import requests
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.traffic import Traffic, http_of
from mcp_conformance.schemas.headers import header_parameters
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.mirroring import header_value, mirrored_values, mirroring_flaws

_PARAMETER = "mcp-param-"


def _flaws(call: Call, tools: dict[str, Object]) -> Findings:
    """Of the Mcp-Param headers if the tool is given, and else of the others."""
    values = mirrored_values(call.data, tools)
    for name, flaw in mirroring_flaws(call, tools).items():
        # No annotated parameter may be a fraction, so nothing is defined for one.
        if name.lower().startswith(_PARAMETER) == bool(tools) and not isinstance(values[name], float):
            sent, wanted = http_of(call).sent_header(name.lower()), header_value(values[name])
            if flaw == "missing":
                yield f"it has no {name} header"
            elif sent != values[name] or not _may_be_plain(sent):
                yield f"its {name} header is {brief(sent)}, but its body calls for {brief(wanted)}"


def _may_be_plain(text: str | None) -> bool:
    """An empty value and one with a tab inside are valid in a header, so they need no encoding."""
    return text is not None and (not text or header_value(spaced := text.replace("\t", " ")) == spaced)


@rule("client/headers/standard", over=lambda traffic: [call for call in requests(traffic) if call.http])
def standard(call: Call, traffic: Traffic) -> Findings:
    """The version, method and name headers agree with the body."""
    return _flaws(call, {})


def _calls_of_listed_tools(traffic: Traffic) -> list[Call]:
    calls = (call for call in requests(traffic) if call.http and call.method == "tools/call")
    return [call for call in calls if traffic.tool_of(call)]


@rule("client/headers/parameters", over=_calls_of_listed_tools)
def parameters(call: Call, traffic: Traffic) -> Findings:
    """Mcp-Param headers mirror the annotated arguments."""
    tool = traffic.tool_of(call)
    yield from _flaws(call, {str(call.params["name"]): tool})
    for name, path in header_parameters(tool.get("inputSchema")).items():
        has_header = http_of(call).sent_header(_PARAMETER + name.lower()) is not None
        if has_header and dig(call.params, "arguments", *path) is None:
            yield f"it has Mcp-Param-{name}, although that argument is null or absent"
