"""What a sampling request may hold, beyond its shape."""

from mcp_conformance.jsondata import Json, Object, brief, objects
from mcp_conformance.rules.rule import Findings, rule
from mcp_conformance.rules.server.client_features import SAMPLE, InputRequest, requests_for_input
from mcp_conformance.rules.traffic import Traffic
from mcp_conformance.schemas.validity import violations

_samplings, _NO_SAMPLING = requests_for_input(SAMPLE), "the server asked for no sampling"


@rule("client-features/sampling-tools-declared", over=_samplings, absent=_NO_SAMPLING)
def tools_declared(request: InputRequest, traffic: Traffic) -> Findings:
    """Sampling uses tools only with a client that declared sampling.tools."""
    used = [name for name in ("tools", "toolChoice") if request.params.get(name)]
    declared = request.declared.get("sampling")
    if used and isinstance(declared, dict) and "tools" not in declared:
        yield request.violation(f"it has {' and '.join(used)}, but the client did not declare sampling.tools")


@rule("client-features/sampling-context", over=_samplings, absent=_NO_SAMPLING)
def no_context(request: InputRequest, traffic: Traffic) -> Findings:
    """Sampling asks for no context from servers."""
    if (wanted := request.params.get("includeContext")) in ("thisServer", "allServers"):
        yield request.violation(f"includeContext is {brief(wanted)}")


@rule("client-features/sampling-results-alone", over=_samplings, absent=_NO_SAMPLING)
def results_alone(request: InputRequest, traffic: Traffic) -> Findings:
    """A sampling message with tool results holds nothing else."""
    for index, message in enumerate(objects(request.params.get("messages"))):
        if 0 < len(_blocks(message, "tool_result")) < len(_blocks(message)):
            yield request.violation(f"message {index} mixes tool results with other content")


@rule("client-features/sampling-results-match", over=_samplings, absent=_NO_SAMPLING)
def results_match(request: InputRequest, traffic: Traffic) -> Findings:
    """Each tool use in a sampling history has its result in the next message."""
    messages = objects(request.params.get("messages"))
    for before, message in zip([{}, *messages], [*messages, {}], strict=True):
        uses = {brief(block.get("id")) for block in _blocks(before, "tool_use")}
        results = {brief(block.get("toolUseId")) for block in _blocks(message, "tool_result")}
        if unanswered := uses - (results if message.get("role") == "user" else set()):
            yield request.violation(f"no user message with the result of tool use {min(unanswered)} follows it")
        elif unasked := results - uses:
            yield request.violation(f"the tool result for {min(unasked)} follows no such tool use")


@rule("client-features/sampling-structured-result", over=_samplings, absent=_NO_SAMPLING)
def structured_result(request: InputRequest, traffic: Traffic) -> Findings:
    """A structured tool result in sampling fits that tool's outputSchema."""
    schemas = {brief(tool.get("name")): tool.get("outputSchema") for tool in objects(request.params.get("tools"))}
    schema_of_use: dict[str, Json] = {}
    for message in objects(request.params.get("messages")):
        for use in _blocks(message, "tool_use"):
            schema_of_use[brief(use.get("id"))] = schemas.get(brief(use.get("name")))
        for result in _blocks(message, "tool_result"):
            schema = schema_of_use.get(brief(result.get("toolUseId")))
            if schema and "structuredContent" in result and result.get("isError") is not True:
                for flaw in (violations(schema, result["structuredContent"], traffic.revision) or [])[:1]:
                    yield request.violation(flaw.within("structuredContent"))


def _blocks(message: Object, kind: str = "") -> list[Object]:
    content = message.get("content")
    blocks = objects(content if isinstance(content, list) else [content])
    return [block for block in blocks if not kind or block.get("type") == kind]
