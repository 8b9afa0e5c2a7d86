"""Writes a failing case as a scenario for the user to paste."""

import json
import re

from mcp_conformance.jsondata import Json, Object, dig, type_of
from mcp_conformance.schemas.validity import Flaw
from mcp_conformance.servers.driver.requests import Request

INVITATION = "To repeat it, save this and pass the file with --mcp-scenarios:"
_LONGEST_QUOTE = 40


def scenario(name: str, revision: str, steps: list[Object]) -> str:
    lines = [INVITATION, "scenarios:", f"  - id: {name}", f"    needs: {{revisions: {revision}}}", "    steps:"]
    for step in steps:
        for index, (key, value) in enumerate(step.items()):
            lines.append(f"      {' ' if index else '-'} {key}: {_yaml(value)}")
    return "\n".join(lines)


def sending(request: Request) -> Object:
    """The step that sends a request."""
    step = {"send": request.method, "params": request.params, "meta": request.meta}
    return {key: {"$$literal": value} if '"$' in json.dumps(value) else value for key, value in step.items() if value}


def showing(flaw: Flaw, value: Json) -> Json:
    """A pattern that matches a value for as long as it has this flaw, and quotes as little of it as can be."""
    pattern = _at_fault(flaw, dig(value, *flaw.path))
    for key in reversed(flaw.path):
        pattern = {"$$contains": pattern} if isinstance(key, int) else {key: pattern}
    return pattern


def _at_fault(flaw: Flaw, part: Json) -> Json:
    match flaw.keyword:
        case "absent" | "false":
            return {"$$exists": flaw.keyword == "false"}
        case "required":
            return {flaw.lacks: {"$$exists": False}}
        case "type" if type_of(part) == "number":  # which an integer is too
            return {"$$type": "number", "$$not": {"$$type": "integer"}}
        case "type":
            return {"$$type": type_of(part)}
    if isinstance(part, dict | list) or (isinstance(part, str) and len(part) > _LONGEST_QUOTE):
        return {"$$type": type_of(part), "$$size": len(part)}
    return {"$$literal": part} if isinstance(part, str) and part.startswith("$") else part


def _yaml(value: Json) -> str:
    """JSON is YAML, but for its surrogate pairs, and YAML reads some unescaped characters as line ends."""
    return re.sub("[^ -~]", lambda found: _escape(ord(found[0])), json.dumps(value, ensure_ascii=False))


def _escape(code: int) -> str:
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
