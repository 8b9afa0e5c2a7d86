"""Decides what a starting scenario file holds, and which of it is switched off."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from mcp_conformance.checks.values import LITERAL
from mcp_conformance.jsondata import ALIAS, Json, Object, as_object, dig, type_of
from mcp_conformance.reports.publishing import map_strings
from mcp_conformance.schemas.examples import Unsatisfiable, example
from mcp_conformance.servers.driver.call_policy import ToolRisks
from mcp_conformance.spec.fixtures import carries_fixtures, fixtures_among
from mcp_conformance.targets.secrets import HIDDEN
from mcp_conformance.wire.conversation import Call
from mcp_conformance.wire.profile import profile_of
from mcp_conformance.wire.recording import Recording

_KINDS = {"tools/call": "tool", "prompts/get": "prompt", "resources/read": "resource"}
_CALLS_OF_EACH = 3
_MAX_SCENARIOS = 500
_MAX_PARAMS_LENGTH = 5_000
# Usual values. Each pattern is searched in the name of the tool, a space and the name of the argument.
_USUAL = {
    r"time_?zone$": "UTC",
    r"sql$|sql.* query$": "SELECT 1",
    r"([ _]|start|end|from|to|due)date$": "2025-01-01",
    r"[ _](lang|language|locale)$": "en",
    r"country(_?code)?$": "US",
    r"currency$": "USD",
    r"[ _]city$": "London",
}
# The working directory would be a dangerous value for a tool that writes.
_USUAL_IF_READ_ONLY = {r"(dir|directory|folder|root|cwd)(_?path)?$|(dir|list|tree|search|find|info).* \w*path$": "."}
_QUOTED = re.compile(r"""(?i)\b(?:e\.g\.|example|such as|like)[,:]? +(["'`])(.{1,80}?)\1""")


@dataclass
class Draft:
    """An item of `tools:` or of `scenarios:`."""

    members: Object
    off: str = ""  # why it is switched off
    about: str = ""
    optional: Object = field(default_factory=dict)  # further arguments, for the user to switch on


class Drafts:
    def __init__(self, mask: Callable[[str], str]) -> None:
        self._mask = mask
        self._risks = ToolRisks()  # by name, across servers, since one file serves them all
        self._listed: dict[str, Object] = {}
        self._calls: dict[tuple[str, str], dict[str, Call]] = {}  # by method and name, and then by their params

    def read(self, recording: Recording, *, with_calls: bool) -> None:
        for revision in recording.revisions:
            for name, tool in profile_of(recording, revision).tools.items():
                self._listed.setdefault(name, tool)
        for connection in recording.connections:
            for message in connection.from_server:
                self._risks.observe(message)
            for call in filter(_can_be_replayed, connection.calls) if with_calls else ():
                params = json.dumps(_params(call), sort_keys=True)
                if len(params) <= _MAX_PARAMS_LENGTH:
                    self._calls.setdefault((call.method, _name(call)), {}).setdefault(params, call)

    def tools(self) -> list[Draft]:
        called = [name for method, name in self._calls if method == "tools/call"]
        fixtures = fixtures_among(self._listed.keys()) if carries_fixtures(self._listed.keys()) else ()
        entries = {name: self._tool(name) for name in dict.fromkeys([*self._listed, *called])}
        for name in fixtures:
            entries[name].off = "it is an official fixture, which the suite knows how to call"
        return list(entries.values())

    def scenarios(self) -> list[Draft]:
        ids = Counter[str]()
        chosen = [call for calls in self._calls.values() for call in _varied(list(calls.values()))]
        chosen.sort(key=lambda call: call.started)  # a later call may need what an earlier one made
        return [self._scenario(call, ids) for call in chosen[:_MAX_SCENARIOS]]

    def _tool(self, name: str) -> Draft:
        tool = self._listed.get(name, {})
        worked = next((call for call in self._calls.get(("tools/call", name), {}).values() if call.succeeded), None)
        off, optional = self._risk(name), dict[str, Json]()
        if worked:
            arguments = as_object(worked.params.get("arguments"))
        else:
            try:
                arguments, optional = _example_arguments(tool, read_only=name not in self._risks.writing)
            except Unsatisfiable:
                arguments, off = {}, off or "no arguments could be made for its input schema; write them"
        members = map_strings({"name": name, "arguments": arguments}, self._mask)
        about = self._mask(str(tool.get("description") or tool.get("title") or ""))
        return Draft(members, off or _masked_secret_warning(members), about, map_strings(optional, self._mask))

    def _scenario(self, call: Call, ids: Counter[str]) -> Draft:
        name, kind, params = self._mask(_name(call)), _KINDS[call.method], map_strings(_params(call), self._mask)
        stem = re.sub(r"[^A-Za-z0-9_]+", "-", f"{kind}-{name}")[:60].strip("-")
        ids[stem] += 1
        step = {"send": call.method, "params": {LITERAL: params} if "$" in json.dumps(params) else params}
        if "inputResponses" in call.params or any(message.is_request for message in call.received):
            step["answers"] = {}
        members = {
            "id": stem if ids[stem] == 1 else f"{stem}.{ids[stem]}",
            "title": f"The {kind} {name[:100]} {'succeeds' if call.succeeded else 'fails'} as it did in the recording",
            "steps": [step | {"expect": _expectation(call)}],
        }
        return Draft(members, (self._risk(_name(call)) if kind == "tool" else "") or _masked_secret_warning(params))

    def _risk(self, name: str) -> str:
        if name in self._risks.destructive:
            return "it is marked as destructive"
        if name in self._risks.writing:
            return "it may write, since it is not marked as read-only"
        if name not in self._listed:
            return "it may write; the recording holds no listing of it"
        return "it is read-only, but may reach other systems" if name in self._risks.open_world else ""


def _example_arguments(tool: Object, *, read_only: bool) -> tuple[Object, Object]:
    """The required arguments and the optional ones."""
    schema = as_object(tool.get("inputSchema"))
    properties = {
        name: {"examples": _suggestions(f"{tool.get('name')} {name}", each, read_only)} | each
        if as_object(each)
        else each
        for name, each in as_object(schema.get("properties")).items()
    }
    schema = schema | {"type": "object", "properties": properties}
    required, full = as_object(example(schema)), as_object(example(schema, full=True))
    return required, {name: value for name, value in full.items() if name not in required}


def _suggestions(names: str, schema: Object, read_only: bool) -> list[str]:
    """An example that the description quotes, and then a usual value."""
    description = str(schema.get("description", ""))[:2_000]
    quoted = [found[2]] if (found := _QUOTED.search(description)) else []
    usual = _USUAL | (_USUAL_IF_READ_ONLY if read_only else {})
    return quoted + [value for pattern, value in usual.items() if re.search(pattern, names[-200:], re.IGNORECASE)]


def _can_be_replayed(call: Call) -> bool:
    """Of a flow with several rounds, only the last has the outcome."""
    is_final = (call.result is not None or call.error is not None) and not call.asks
    is_task = "task" in call.params or dig(call.result, "resultType") == "task"
    refused_unread = dig(call.error, "code") in (-32020, -32021, -32022) or call.status in (401, 403)
    is_inconclusive = is_task or refused_unread or call.disregarded
    return call.method in _KINDS and bool(_name(call)) and is_final and not is_inconclusive


def _name(call: Call) -> str:
    name = call.params.get("uri" if call.method == "resources/read" else "name")
    return name if isinstance(name, str) else ""


def _params(call: Call) -> Object:
    return {key: call.params[key] for key in ("name", "uri", "arguments") if key in call.params}


def _varied(calls: list[Call]) -> Iterator[Call]:
    """A few calls of one thing, with each outcome among them."""
    firsts = {call.succeeded: call for call in reversed(calls)}
    return iter(list(dict.fromkeys([*firsts.values(), *calls]))[:_CALLS_OF_EACH])


def _expectation(call: Call) -> Object:
    """The outcome and the form of the result. Its values are private, and may change."""
    if call.result is None:
        return {"error": {"$$exists": True}}  # its code differs between revisions
    if not call.succeeded or call.method != "tools/call":
        return {"result": {"isError": True} if call.refused else {"$$exists": True}}
    members = as_object(call.result.get("structuredContent"))
    types = {
        name: {"$$type": "number" if type_of(value) == "integer" else type_of(value)}
        for name, value in list(members.items())[:20]
        if value is not None and name.isidentifier()
    }
    return {"result": {"isError": {"$$not": True}} | ({"structuredContent": types} if types else {})}


def _masked_secret_warning(value: Json) -> str:
    text = json.dumps(value)
    return "a secret in it was masked; put one in" if ALIAS.search(text) or HIDDEN in text else ""
