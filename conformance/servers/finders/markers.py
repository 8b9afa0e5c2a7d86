"""Values that no server would come up with, so that a result which holds one shows where it came from."""

from mcp_conformance.jsondata import Json, Object, as_object, dig, objects
from mcp_conformance.servers.driver.requests import Request

MARKER, OTHER_MARKER = 73195, 86402
_FREE_TEXT = {"type", "title", "description", "default"}


def free_text_fields(schema: Json) -> list[str]:
    fields = as_object(dig(schema, "properties"))
    return [name for name, field in fields.items() if dig(field, "type") == "string" and field.keys() <= _FREE_TEXT]


def marked_params(request: Request, listed: Object, marker: int = MARKER) -> Object | None:
    """The params with the marker in one argument; None where none takes free text."""
    params: Object = request.params
    arguments = as_object(params.get("arguments"))
    names = free_text_fields(listed.get("inputSchema")) if request.method == "tools/call" else list(arguments)
    # An argument that had to be given matters more than one that was left out.
    name = min(names, key=lambda each: each not in arguments, default=None)
    return None if name is None else params | {"arguments": arguments | {name: f"text {marker}"}}


def text_of(result: Json) -> str:
    """All the text in the result of a tool, prompt or resource."""
    messages = [message.get("content") for message in objects(dig(result, "messages"))]
    blocks = objects(dig(result, "content")) + objects(dig(result, "contents")) + objects(messages)
    return "\n".join(str(block.get("text", "")) for block in blocks)
