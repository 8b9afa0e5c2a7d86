"""Finds the mistakes in the scenarios for clients."""

from collections.abc import Iterable

from mcp_conformance.checks import mistakes
from mcp_conformance.checks.mistakes import MistakeError, check_value, line_of
from mcp_conformance.checks.scenario_files import CLIENT_KEY
from mcp_conformance.clients.mock import FACTS, REQUEST_MEMBERS
from mcp_conformance.jsondata import Json
from mcp_conformance.yamlfile import Mapping

_NOT_SHARED = ("task", "context", "server", "endpoint", "linger", "wait")


def validate(document: Json, source: str, known_checks: set[str]) -> None:
    mistakes.validate(document, source, CLIENT_KEY, known_checks, _check_scenario)


def _check_scenario(entry: Mapping) -> None:
    each: dict[str, Iterable[str] | None] = dict.fromkeys(entry.get("each", {}))
    in_rules = each | {"request": REQUEST_MEMBERS, "mock": FACTS}
    in_patterns = each | {"mock": ("url", "word"), "seen": mistakes.schema()["$defs"]["launch"]["properties"]}
    check_value(entry.get("each"), line_of(entry, "each", entry.line), in_rules, pattern=False)
    for rule in entry.get("mock", []):
        for key, value in rule.items():
            check_value(value, line_of(rule, key, rule.line), in_rules, pattern=key in ("when", "nth"))
        if "result" in rule and "error" in rule:
            raise MistakeError(rule.line, "a rule has 'result' or 'error', not both")
    for key in ("only-if", "assume", "expect"):
        check_value(entry.get(key), line_of(entry, key, entry.line), in_patterns, pattern=True)
    for key in _NOT_SHARED if entry.get("needs", {}).get("launch") == "shared" else ():
        if key in entry:
            raise MistakeError(entry.lines[key], f"'{key}' does not go with 'launch: shared'")
