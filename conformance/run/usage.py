"""What a recording shows of the use of each listed tool, prompt, resource and template."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from mcp_conformance.jsondata import Object, as_object, dig, objects
from mcp_conformance.reports.model import Usage
from mcp_conformance.schemas.validity import violations
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.listings import LISTS
from mcp_conformance.wire.logs import log_during
from mcp_conformance.wire.profile import Profile
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import End

# By method: the kind of thing that it uses, and the parameter that names it.
USES = {"tools/call": ("tool", "name"), "prompts/get": ("prompt", "name"), "resources/read": ("resource", "uri")}
_ERROR_LENGTH = 300
_NEVER_REACH_A_HANDLER = (-32020, -32021, -32022)  # refusals of the headers, the capabilities or the version
_ABOUT_THE_REQUEST = (-32600, -32601, -32602)
_BEYOND_ARGUMENTS = {"requestState", "inputResponses", "task"}
Key = tuple[str, str]  # the kind and the name


def listed_items(profile: Profile) -> Iterator[tuple[Key, Object]]:
    for method, kind in LISTS.items():
        named = (item for item in profile.items(method) if isinstance(item.get(kind.name), str))
        yield from (((kind.noun, item[kind.name]), item) for item in named)


def usage_of(recording: Recording, profiles: Sequence[Profile]) -> list[Usage]:
    """One row for each thing that any of the profiles lists. Its text is not masked yet."""
    listed = {profile.revision: dict(listed_items(profile)) for profile in profiles}
    rows = {key: Usage(*key) for items in listed.values() for key in items}
    templates = {name: re.split(r"\{[^{}]*\}", name) for kind, name in rows if kind == "template"}

    @cache
    def key_of(kind: str, name: str) -> Key:
        if kind != "resource" or (kind, name) in rows:
            return kind, name
        fitting = (template for template, parts in templates.items() if _fits(name, parts))
        return "template", max(fitting, key=lambda template: sum(map(len, templates[template])), default="")

    for call in sorted(_uses(recording), key=lambda call: call.order):
        kind, parameter = USES[call.method]
        key = key_of(kind, str(call.params.get(parameter)))
        if row := rows.get(key):
            row.calls += 1
            row.succeeded += call.succeeded
            if not _failed(call):
                continue
            if _has_invalid_input(call, listed.get(call.connection.revision, {}).get(key, {})):
                row.rejected += 1
                continue
            row.errors += 1
            if not row.error:
                row.error, row.stderr = _error_of(call), log_during(call, recording) or None
    return list(rows.values())


def _uses(recording: Recording) -> Iterator[Call]:
    for call in (call for connection in recording.connections for call in connection.calls):
        is_use = call.method in USES and call.is_request and call.valid
        if is_use and dig(call.error, "code") not in _NEVER_REACH_A_HANDLER:
            yield call


def _failed(call: Call) -> bool:
    if call.disregarded or call.succeeded or call.asks:
        return False
    if call.cancellation:
        return call.end is End.TIMEOUT
    return bool(call.reply) or call.end not in (None, End.ABANDONED)


def _has_invalid_input(call: Call, item: Object) -> bool:
    if dig(call.error, "code") in _ABOUT_THE_REQUEST and call.params.keys() & _BEYOND_ARGUMENTS:
        return True
    arguments = as_object(call.params.get("arguments"))
    if call.method == "tools/call":
        return bool(violations(item.get("inputSchema", {}), arguments, call.connection.revision))
    required = {str(each.get("name")) for each in objects(item.get("arguments")) if each.get("required") is True}
    return not required <= arguments.keys()


def _error_of(call: Call) -> str:
    text = call.error_text or ("a result with isError" if call.result is not None else call.outcome)
    return text if len(text) <= _ERROR_LENGTH else text[:_ERROR_LENGTH] + "…"


def _fits(uri: str, parts: list[str]) -> bool:
    """Whether the URI has a template's literal parts, in order."""
    if not (uri.startswith(parts[0]) and uri.endswith(parts[-1])):
        return False
    position = len(parts[0])
    for part in parts[1:]:
        if (found := uri.find(part, position)) < 0:
            return False
        position = found + len(part)
    return len(parts) > 1 or uri == parts[0]
