from mcp_conformance.jsondata import dig
from tests.planted.harness import valid_variant

USE = {"type": "tool_use", "id": "use-1", "name": "weather", "input": {}}
HISTORY = [
    {"role": "assistant", "content": [{"type": "text", "text": "Looking."}, USE, USE | {"id": "use-2"}]},
    {"role": "user", "content": [{"type": "tool_result", "toolUseId": f"use-{n}", "content": []} for n in (2, 1)]},
]
FIELDS = {
    "password_hint": {"type": "string"},
    "remember_password": {"type": "string", "description": "Yes or no"},
    "api_key": {"type": "string", "enum": ["staging", "production"]},
    "clue": {"type": "string", "description": "Enter your password hint. Never enter your password here."},
    "max_tokens": {"type": "string"},
    "homepage": {"type": "string", "description": "Such as https://example.invalid"},
}


@valid_variant()
def questions_that_only_look_wrong(server):
    def change(question):
        params = question.get("params", {})
        if question["method"] == "sampling/createMessage":
            params |= {"includeContext": "none", "messages": params["messages"] + HISTORY}
        elif params.get("mode") == "url":
            params["url"] = "http://localhost:8080/connect?state=abc&token_type=opaque"
        elif fields := dig(params, "requestedSchema", "properties"):
            fields |= FIELDS

    server.on_send()(change)

    @server.on_result()
    def _(found):
        for question in found.get("inputRequests", {}).values():
            change(question)
