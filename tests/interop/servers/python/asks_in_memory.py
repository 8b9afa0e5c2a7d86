"""A planted fault: requestState only names a flow that this process holds, so no other can finish it."""

import os
import uuid

from mcp.server import MCPServer
from mcp.server.mcpserver import Context, RequestStateSecurity
from mcp.types import ElicitRequest, ElicitRequestFormParams, ElicitResult, InputRequiredResult, ToolAnnotations
from serving import serve

FORM = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
QUESTION = ElicitRequest(params=ElicitRequestFormParams(message="Where should the parcel go?", requested_schema=FORM))

server = MCPServer("asks-in-memory", request_state_security=RequestStateSecurity(keys=[os.environ["STATE_KEY"]]))
pending = {}


def can_ask(ctx):
    elicitation = ctx.protocol_version >= "2026-07-28" and ctx.client_capabilities.elicitation
    return elicitation and (elicitation.form or not elicitation.url)


@server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))
def quote(item: str, ctx: Context) -> str | InputRequiredResult:
    """Quote the postage for an item, after asking where it goes."""
    if not can_ask(ctx):
        return f"Sending {item} costs at most 9."
    answer = (ctx.input_responses or {}).get("destination")
    if ctx.request_state is None or not isinstance(answer, ElicitResult):
        flow = uuid.uuid4().hex
        pending[flow] = item
        return InputRequiredResult(input_requests={"destination": QUESTION}, request_state=flow)
    if answer.action != "accept":
        return "No quote."
    return f"Sending {pending[ctx.request_state]} to {answer.content['city']} costs 5."


serve(server)
