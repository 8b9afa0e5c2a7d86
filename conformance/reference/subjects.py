"""The methods that list and use tools, prompts and resources."""

import base64
import re
from functools import partial

from mcp_conformance.jsondata import Object
from mcp_conformance.reference import asking
from mcp_conformance.reference.calls import Call
from mcp_conformance.reference.protocol import INVALID_PARAMS, RESOURCE_NOT_FOUND, RpcError, ToolError
from mcp_conformance.reference.server import Method, Server, Subject
from mcp_conformance.reference.validation import OBJECT, STRING, require, shape

CONTENT_SINCE = {"audio": "2025-03-26", "resource_link": "2025-06-18"}
STRINGS = {"type": "object", "additionalProperties": STRING}
COMPLETION = shape(
    {
        "ref": {
            "anyOf": [
                shape({"type": {"const": "ref/prompt"}, "name": STRING}),
                shape({"type": {"const": "ref/resource"}, "uri": STRING}),
            ]
        },
        "argument": shape({"name": STRING, "value": STRING}),
    },
    {"context": shape(optional={"arguments": STRINGS})},
)
SUGGESTIONS = ["123", "124", "test", "testValue1", "testValue2"]
VARIABLE = re.compile(r"\{(\w+)\}")


def install(server: Server) -> None:
    server.capabilities |= {"tools": {}, "prompts": {}, "resources": {}, "completions": {}}
    for name, key, subjects, page_size in (
        ("tools/list", "tools", server.tools, 18),
        ("prompts/list", "prompts", server.prompts, 3),
        ("resources/list", "resources", server.resources, 3),
        ("resources/templates/list", "resourceTemplates", server.templates, 1),
    ):
        run = partial(list_subjects, key, subjects, page_size)
        server.methods[name] = Method(run, shape(optional={"cursor": STRING}), cacheable=True)
    server.methods |= {
        "tools/call": Method(call_tool, shape({"name": STRING}, {"arguments": OBJECT}), waits=True, named_by="name"),
        "prompts/get": Method(get_prompt, shape({"name": STRING}, {"arguments": STRINGS}), waits=True, named_by="name"),
        "resources/read": Method(read_resource, shape({"uri": STRING}), waits=True, cacheable=True, named_by="uri"),
        "completion/complete": Method(complete, COMPLETION),
    }


def text(words: str) -> Object:
    return {"type": "text", "text": words}


def text_result(words: str) -> Object:
    return {"content": [text(words)]}


def list_subjects(key: str, subjects: dict[str, Subject], size: int, call: Call) -> Object:
    return list_page(key, [subject.definition for subject in subjects.values()], size, call)


def list_page(key: str, definitions: list[Object], size: int, call: Call) -> Object:
    def cursor_at(offset: int) -> str:
        return base64.urlsafe_b64encode(f"{key}:{offset}".encode()).decode()

    offsets = {None: 0} | {cursor_at(offset): offset for offset in range(size, len(definitions), size)}
    start = offsets.get(call.params.get("cursor"))
    if start is None:
        raise RpcError(INVALID_PARAMS, "Invalid cursor")
    page: Object = {key: definitions[start : start + size]}
    if start + size < len(definitions):
        page["nextCursor"] = cursor_at(start + size)
    return page


def call_tool(call: Call) -> Object:
    tool = _named(call.server.tools, call.params["name"], "tool")
    asking.restore_answers(call)
    try:
        if problem := tool.argument_problem(call.arguments):
            raise ToolError(problem) if call.revision >= "2025-11-25" else RpcError(INVALID_PARAMS, problem)
        result = tool.run(call)
    except ToolError as error:
        return text_result(str(error)) | {"isError": True}
    return result | {"content": [_fit(block, call.revision) for block in result["content"]]}


def get_prompt(call: Call) -> Object:
    prompt = _named(call.server.prompts, call.params["name"], "prompt")
    required = [argument["name"] for argument in prompt.definition.get("arguments", []) if argument.get("required")]
    require(call.arguments, {"required": required}, "arguments")
    asking.restore_answers(call)
    return prompt.run(call)


def read_resource(call: Call) -> Object:
    resource = find_resource(call)
    asking.restore_answers(call)
    return resource.run(call)


def find_resource(call: Call) -> Subject:
    uri = call.params["uri"]
    if uri in call.server.resources:
        return call.server.resources[uri]
    for pattern, template in call.server.templates.items():
        literals = VARIABLE.split(pattern)[::2]
        if re.fullmatch(r"[\w.~%-]+".join(map(re.escape, literals)), uri, re.ASCII):
            return template
    raise RpcError(INVALID_PARAMS if call.stateless else RESOURCE_NOT_FOUND, "Resource not found", {"uri": uri})


def complete(call: Call) -> Object:
    reference, argument = call.params["ref"], call.params["argument"]
    if reference["type"] == "ref/prompt":
        prompt = _named(call.server.prompts, reference["name"], "prompt")
        names = [declared["name"] for declared in prompt.definition.get("arguments", [])]
    else:
        _named(call.server.templates | call.server.resources, reference["uri"], "resource")
        names = VARIABLE.findall(reference["uri"])
    values = [value for value in SUGGESTIONS if argument["name"] in names and value.startswith(argument["value"])]
    return {"completion": {"values": values, "total": len(values), "hasMore": False}}


def _named(subjects: dict[str, Subject], name: str, kind: str) -> Subject:
    if name not in subjects:
        raise RpcError(INVALID_PARAMS, f"Unknown {kind}: {name}")
    return subjects[name]


def _fit(block: Object, revision: str) -> Object:
    """Every revision allows members that it does not know, but none allows such a content type."""
    if revision < CONTENT_SINCE.get(block["type"], ""):
        return text(f"Revision {revision} has no {block['type']} content.")
    return block
