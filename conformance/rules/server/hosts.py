"""Applies the limits in hosts.yaml: what hosts refuse or change although the specification allows it."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path as FilePath

from mcp_conformance import yamlfile
from mcp_conformance.jsondata import Json, Object, as_object, brief, dig, pointer
from mcp_conformance.reports.model import HostFinding, ToolSummary
from mcp_conformance.schemas.dialects import DEFAULT, DRAFT_07, Dialect, dialects, meta_validator
from mcp_conformance.schemas.walk import Path, subschemas
from mcp_conformance.spec.revisions import REVISIONS

HOSTS = ("vscode", "visual-studio", "claude", "cursor", "openai", "gemini")
_LARGEST_SHOWN = 5
_INLINE_KEYWORDS = {"items", "additionalProperties", "anyOf", "allOf", "oneOf", "not", "if", "then", "else", "contains"}


@cache
def host_rules() -> list[Object]:
    rules: list[Object] = yamlfile.load(FilePath(__file__).with_name("hosts.yaml"))["rules"]
    return rules


def host_findings(server_name: str, tools: list[Object], instructions: str) -> dict[str, list[HostFinding]]:
    """For each host, one finding for each rule and each tool that breaks it."""
    sizes = {"tool-count": len(tools), "instructions-length": len(instructions)}
    broken = defaultdict[str, list[tuple[str, str]]](list)  # for each rule: a tool, and what was found in it
    for tool in (_Tool(each, server_name) for each in tools):
        for rule in host_rules():
            if rule["check"] in _CHECKS and (found := _CHECKS[rule["check"]](rule, tool)):
                broken[rule["id"]].append((tool.label, found))
    findings: dict[str, list[HostFinding]] = {host: [] for host in HOSTS}
    for rule in host_rules():
        if rule["check"] in sizes and (found := _over(rule, sizes[rule["check"]])):
            broken[rule["id"]].append(("", found))
        findings[rule["id"].partition(".")[0]] += [_finding(rule, *each) for each in broken[rule["id"]]]
    return findings


def tool_summary(tools: list[Object]) -> ToolSummary:
    sizes: Counter[str] = Counter()
    undescribed = []
    for tool in tools:
        label = _label(tool)
        text = json.dumps(tool, ensure_ascii=False, separators=(",", ":"))
        sizes[label] += len(text.encode(errors="surrogatepass"))
        if not _is_described(tool):
            undescribed.append(label)
        schema = tool.get("inputSchema")
        for name, parameter in as_object(dig(schema, "properties")).items():
            if not _is_described(parameter) and not _is_described(_definition(schema, parameter)):
                undescribed.append(f"{label}.{name}")
    return ToolSummary(len(tools), sizes.total(), dict(sizes.most_common(_LARGEST_SHOWN)), undescribed)


def _definition(schema: Json, parameter: Json) -> Json:
    """What a parameter's `$ref` names, which is where generators put the description of a type."""
    reference = _text(dig(parameter, "$ref"))
    return dig(schema, *reference.split("/")[1:]) if reference.startswith("#/") else None


def _is_described(value: Json) -> bool:
    return bool(_text(dig(value, "description")).strip())


def _text(value: Json) -> str:
    return value if isinstance(value, str) else ""


def _label(tool: Object) -> str:
    return _text(tool.get("name")) or "(unnamed)"


def _finding(rule: Object, tool: str, found: str) -> HostFinding:
    binding = rule["effect"] in ("refuses", "drops") and rule["evidence"] != "issue"
    message = rule["message"].replace("{found}", found)
    return HostFinding(
        rule["id"], tool, message, rule["fix"], rule["evidence"], rule["source"], binding, rule["effect"]
    )


class _Tool:
    """What the rules ask about one tool, gathered in one walk of its schema."""

    def __init__(self, tool: Object, server_name: str) -> None:
        self.label, self.server_name = _label(tool), server_name
        self.name, self.description = _text(tool.get("name")), _text(tool.get("description"))
        self.schema = as_object(tool.get("inputSchema"))
        self.output_schema = as_object(tool.get("outputSchema"))
        self.keywords: set[str] = set()
        self.shapes: dict[str, Path] = {}  # where each is first found
        for path, subschema in subschemas(self.schema):
            self.keywords.update(subschema)
            for shape in _shapes(path, subschema):
                self.shapes.setdefault(shape, path)


def _shapes(path: Path, schema: Object) -> Iterator[str]:
    kind = schema.get("type")
    if not path and kind != "object":
        yield "root-not-object"
    if not path and "properties" not in schema:
        yield "root-without-properties"
    if len(path) == 2 and path[0] == "properties" and schema.keys().isdisjoint(("type", "anyOf", "oneOf")):
        yield "parameter-without-type"
    if isinstance(kind, list):
        yield "type-list"
    if kind == "array" and schema.get("items") in (None, False):
        yield "array-without-items"
        if _is_inline(path):
            yield "inline-array-without-items"
    if kind == "object" and path and schema.get("additionalProperties") is not False:
        yield "open-nested-object"
    if kind == "object" and path and not schema.get("properties"):
        yield "nested-object-without-properties"
    if "$ref" in schema and schema.keys() - {"$ref", "description", "default"}:
        yield "ref-with-siblings"
    if kind == "object" and isinstance(properties := schema.get("properties"), dict):
        required = schema.get("required")
        if isinstance(required, list) and any(_text(name) not in properties for name in required):
            yield "required-without-property"


def _is_inline(path: Path) -> bool:
    """Whether VS Code's own walk comes here: it follows neither definitions nor keywords newer than draft-07."""
    steps = iter(path)
    for step in steps:
        if step in ("properties", "patternProperties", "dependencies"):
            next(steps)  # a name, which may look like a keyword
        elif isinstance(step, str) and step not in _INLINE_KEYWORDS:
            return False
    return True


# Each check returns what it found, for the rule's message, or nothing.
def _over(rule: Object, size: int) -> str:
    return f"{size:,}" if size > rule["limit"] else ""


def _name_length(rule: Object, tool: _Tool) -> str:
    prefix = rule["prefix"].replace("{server}", tool.server_name)[: rule.get("prefix_limit")]
    return _over(rule, len(prefix) + len(tool.name))


def _name_pattern(rule: Object, tool: _Tool) -> str:
    return "" if re.fullmatch(rule["pattern"], tool.name) else brief(tool.name)


def _parameter_pattern(rule: Object, tool: _Tool) -> str:
    for name in as_object(tool.schema.get("properties")):
        if not re.fullmatch(rule["pattern"], name):
            return brief(name)
    return ""


def _shape(rule: Object, tool: _Tool) -> str:
    path = tool.shapes.get(rule["shape"])
    return "" if path is None else f"inputSchema{pointer(path)}"


def _invalid_in(dialect: Dialect, schema: Object) -> str:
    try:
        if meta_validator(dialect).is_valid(schema):
            return ""
        return f"inputSchema{pointer(next(meta_validator(dialect).iter_errors(schema)).instance_path)}"
    except ValueError:  # a lone surrogate, or nesting too deep to read: nothing is known
        return ""


def _invalid_2020_12(rule: Object, tool: _Tool) -> str:
    is_in_dialect = "$schema" not in tool.schema or DEFAULT in dialects(tool.schema, REVISIONS[-1])
    return _invalid_in(DEFAULT, tool.schema) if is_in_dialect else ""


def _output_dialect(rule: Object, tool: _Tool) -> str:
    declared = _text(tool.output_schema.get("$schema"))
    return brief(declared) if declared and "2020-12" not in declared else ""


_CHECKS: dict[str, Callable[[Object, _Tool], str]] = {
    "name-length": _name_length,
    "name-pattern": _name_pattern,
    "parameter-pattern": _parameter_pattern,
    "description-length": lambda rule, tool: _over(rule, len(tool.description)),
    "description-missing": lambda rule, tool: "" if tool.description else "no description",
    "root-keywords": lambda rule, tool: ", ".join(sorted(tool.schema.keys() & rule["keywords"])),
    "keywords": lambda rule, tool: ", ".join(sorted(tool.keywords.intersection(rule["keywords"]))),
    "shape": _shape,
    "invalid-draft-07": lambda rule, tool: _invalid_in(DRAFT_07, tool.schema),
    "invalid-2020-12": _invalid_2020_12,
    "output-dialect": _output_dialect,
}
