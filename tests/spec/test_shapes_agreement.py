"""Our types accept and refuse what the official schema.json does, apart from the differences listed here."""

import json
import os
from pathlib import Path

import jsonschema_rs
import pytest

from mcp_conformance.jsondata import dig
from mcp_conformance.spec.notation import catalog
from mcp_conformance.spec.revisions import REVISIONS, is_stateless
from mcp_conformance.spec.shapes import methods, problems

FOLDER = os.environ.get("MCP_SPEC_SCHEMA")
pytestmark = pytest.mark.skipif(not FOLDER, reason="MCP_SPEC_SCHEMA does not name the specification's schema folder")

# Differences: schema.json is narrower than schema.ts, which is the source of truth.
NUMBER_NOT_INTEGER = {"size", "total", "maxTokens", "ttl", "pollInterval", "minLength", "maxLength", "minItems"}
NUMBER_NOT_INTEGER |= {"maxItems", "minimum", "maximum", "default", "content"}
ANY_JSON = "JSONValue"  # lacks null and fractions
# This example has no caching hints. schema.json lets it through as an InputRequiredResult, though it is "complete".
FLAWED_EXAMPLES = {"read-resource-result-response.json": {"ttlMs", "cacheScope"}}

WRONG_VALUES = [None, True, -1, 2, 0.5, "bogus", [], [None], {}]
STRINGS_BY_FORMAT = {"uri": "file:///a", "uri-template": "file:///{a}", "byte": "AA=="}
STRINGS_BY_MEMBER = {
    "mimeType": "application/octet-stream",
    "resultType": "complete",
    "createdAt": "2025-01-02T03:04:05Z",
    "lastUpdatedAt": "2025-01-02T03:04:05.678+01:00",
}
RESULT_NAMES = {"Ping": "Empty", "SetLevel": "Empty", "Subscribe": "Empty", "Unsubscribe": "Empty"}
SIDES = {"client": "server", "server": "client"}


def widen(schema, member=None):
    if isinstance(schema, list):
        return [widen(item, member) for item in schema]
    if not isinstance(schema, dict):
        return schema
    widened = {key: widen(value, member) for key, value in schema.items() if key != "properties"}
    if "properties" in schema:
        widened["properties"] = {name: widen(value, name) for name, value in schema["properties"].items()}
    if member in NUMBER_NOT_INTEGER and "integer" in schema.get("type", ""):
        widened["type"] = json.loads(json.dumps(schema["type"]).replace("integer", "number"))
    return widened


class Official:
    def __init__(self, revision):
        self.revision = revision
        document = json.loads(Path(FOLDER, revision, "schema.json").read_text(encoding="utf-8"))
        self.section = "$defs" if "$defs" in document else "definitions"
        self.types = {name: {} if name == ANY_JSON else widen(type_) for name, type_ in document[self.section].items()}
        self.examples = {
            path: json.loads(path.read_text(encoding="utf-8"))
            for path in sorted(Path(FOLDER, revision, "examples").glob("*/*.json"))
        }
        self.unused_examples = set(self.examples)

    def ref(self, name):
        return {"$ref": f"#/{self.section}/{name}"}

    def validator(self, *schemas):
        schema = {self.section: self.types, "allOf": list(schemas)}
        return jsonschema_rs.Draft202012Validator(schema, validate_formats=False, offline=True)

    def calls(self, sender, kind):
        """The names of a side's request or notification types, by method."""
        name = sender.title() + kind.title()
        union = self.types.get(name, {"anyOf": []})
        names = [branch["$ref"].split("/")[-1] for branch in union["anyOf"]] if "anyOf" in union else [name]
        return {self.types[name]["properties"]["method"]["const"]: name for name in names}

    def instances(self, schema, member=None):
        """An instance with every member, then one for each other branch, allowed value and example within."""
        if "$ref" in schema:
            name = schema["$ref"].split("/")[-1]
            paths = [path for path in self.examples if path.parent.name == name]
            self.unused_examples -= set(paths)
            return self.instances(self.types[name], member) + [self.examples[path] for path in paths]
        if "anyOf" in schema:
            return [instance for branch in schema["anyOf"] for instance in self.instances(branch, member)]
        if "allOf" in schema:
            parts = [self.instances(part) for part in schema["allOf"]]
            whole = {key: value for part in parts for key, value in part[0].items()}
            return [whole | instance for part in parts for instance in part]
        if "const" in schema or "enum" in schema:
            return schema.get("enum") or [schema["const"]]
        match schema.get("type"):
            case list(names):
                return [instance for name in names for instance in self.instances({"type": name}, member)]
            case "object":
                return self.objects(schema)
            case "array":
                return [[item] for item in self.instances(schema["items"])]
            case "string":
                return [STRINGS_BY_FORMAT.get(schema.get("format")) or STRINGS_BY_MEMBER.get(member, "text")]
            case name:
                return [{"integer": 1, "number": 0.5, "boolean": True}.get(name)]

    def objects(self, schema):
        members = dict(schema.get("properties", {}))
        if isinstance(schema.get("additionalProperties"), dict):
            members["other"] = schema["additionalProperties"]
        choices = {name: self.instances(type_, name) for name, type_ in members.items()}
        whole = {name: values[0] for name, values in choices.items()}
        least = {name: whole[name] for name in schema.get("required", [])}
        return [whole] + [least | {name: value} for name, values in choices.items() for value in values[1:]]


def mutations(value, path, seen):
    """Copies with one member dropped or replaced. A part already met at the same place is not mutated again."""
    key = (path, json.dumps(value))
    if key in seen or not isinstance(value, dict | list):
        return
    seen.add(key)
    for name, child in value.items() if isinstance(value, dict) else enumerate(value):
        if not path and name not in ("params", "result", "error"):
            continue
        without = value.copy()
        del without[name]
        if path or name == "params":
            yield (*path, name, "dropped"), without
        wrong = [((*path, name, repr(other)), other) for other in WRONG_VALUES]
        for change, other in [*wrong, *mutations(child, (*path, name), seen)]:
            changed = value.copy()
            changed[name] = other
            yield change, changed


def cases(official):
    """For each kind of message: what makes instances, the official validator, the sender and the method answered."""
    ref = official.ref
    for sender, receiver in SIDES.items():
        for kind in ("request", "notification"):
            for name in official.calls(sender, kind).values():
                yield ref(name), official.validator(ref(name), ref("JSONRPC" + kind.title())), sender, None
        for method, name in official.calls(receiver, "request").items():
            stem = name.removesuffix("Request")
            result = ref(RESULT_NAMES.get(stem, stem) + "Result")
            yield holding("result", result), official.validator(holding("result", result)), sender, method
    if is_stateless(official.revision):
        result = holding("result", ref("InputRequiredResult"))
        yield result, official.validator(result), "server", None
    if "CreateTaskResult" in official.types:
        result = holding("result", ref("CreateTaskResult"))
        for sender, method in [("server", "tools/call"), ("client", "elicitation/create")]:
            yield result, official.validator(result), sender, method


def holding(member, schema):
    return {"type": "object", "properties": {member: schema}, "required": [member]}


def error_cases(official):
    """An error is held to the general type, and to the one that its code names."""
    general = dig(official.types, "JSONRPCError", "properties", "error") or official.ref("Error")
    sources, demands = [holding("error", general)], [holding("error", general)]
    for name, type_ in official.types.items():
        if dig(type_, "properties", "code", "const"):
            sources.append(holding("error", official.ref(name)))
        elif code := dig(type_, "properties", "error", "allOf", 1, "properties", "code"):
            sources.append(official.ref(name))
            demands.append({"if": holding("error", holding("code", code)), "then": official.ref(name)})
    for source in sources:
        yield source, official.validator(*demands), "server", None


@pytest.mark.parametrize("revision", REVISIONS)
@pytest.mark.parametrize("sender", SIDES)
def test_each_side_has_the_official_methods(revision, sender):
    official = Official(revision)
    expected = {method: kind for kind in ("request", "notification") for method in official.calls(sender, kind)}
    core = {name for name, method in catalog(revision)["methods"].items() if "extension" not in method}
    assert {name: kind for name, kind in methods(revision, sender).items() if name in core} == expected


@pytest.mark.parametrize("revision", REVISIONS)
def test_instances_and_their_mutations_get_the_official_verdict(revision):
    official = Official(revision)
    disagreements, verdicts = [], []
    for source, validator, sender, answers in [*cases(official), *error_cases(official)]:
        seen = set()
        for instance in official.instances(source):
            message = {"jsonrpc": "2.0", "id": 1} | instance
            if "InputRequiredResult" in str(source):
                message["result"] = {"requestState": "text", **message["result"], "resultType": "input_required"}
            assert validator.is_valid(message), message
            assert problems(message, revision, sender=sender, answers=answers) == [], message
            for change, mutant in mutations(message, (), seen):
                found = [one for one in problems(mutant, revision, sender=sender, answers=answers) if not one.prose]
                verdicts.append(validator.is_valid(mutant))
                if verdicts[-1] == bool(found):
                    disagreements.append((message.get("method", answers), change, found))
    assert not disagreements, "\n".join(map(str, disagreements))
    assert min(verdicts.count(True), verdicts.count(False)) > 500

    # What is left are whole responses, whose folder names the request that they answer.
    requests = {name: method for method, name in official.calls("client", "request").items()}
    for path in official.unused_examples:
        answers = requests[path.parent.name.replace("ResultResponse", "Request")]
        found = problems(official.examples[path], revision, sender="server", answers=answers)
        assert {problem.path[-1] for problem in found} == FLAWED_EXAMPLES.get(path.name, set()), path
