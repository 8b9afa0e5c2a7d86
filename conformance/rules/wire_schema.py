"""The official suite's `wire-schema-valid`, which goes by the revision's schema.json alone."""

from mcp_conformance.jsondata import pointer
from mcp_conformance.spec import shapes
from mcp_conformance.wire.conversation import Message
from mcp_conformance.wire.validity import envelope_flaw

SCHEMA_CHECK = "wire-schema-valid"


def schema_flaw(message: Message, revision: str) -> str:
    """The first way in which a message breaks the revision's schema.json; empty where it does not."""
    data, request = message.data, message.answers
    if not data:
        return ""
    # That schema lets a result have an `error` beside it, and the refusal of a malformed request a null id.
    envelope = {key: value for key, value in data.items() if key != "error" or "result" not in data}
    if "error" in envelope and ("id" not in data or (request and not request.valid)):
        envelope["id"] = 0
    if shapes.methods(revision, message.sender).get(message.method) == "request":
        envelope.setdefault("id", None)
    if flaw := envelope_flaw(envelope):
        return flaw
    problems = shapes.problems(data, revision, sender=message.sender, answers=request.method if request else None)
    return next((f"{pointer(problem.path)} {problem.text}" for problem in problems if not problem.prose), "")
