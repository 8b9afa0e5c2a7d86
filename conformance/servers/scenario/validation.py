"""Finds the mistakes in the scenarios for servers."""

from collections.abc import Iterable

from mcp_conformance.checks import mistakes
from mcp_conformance.checks.matcher import OPERATORS
from mcp_conformance.checks.mistakes import MistakeError, check_value, line_of, require_known
from mcp_conformance.checks.scenario_files import SERVER_KEY
from mcp_conformance.checks.values import VARIABLE, variables_set_by
from mcp_conformance.jsondata import OMIT, Json
from mcp_conformance.servers.context import FACTS
from mcp_conformance.servers.finders import subjects
from mcp_conformance.servers.scenario.steps import is_unchecked
from mcp_conformance.yamlfile import Mapping

_JUDGING = {"expect", "assume", "otherwise", "save"}
_SENDING = _JUDGING | {"headers", "via", "start"}
_MESSAGE = _SENDING | {"params", "meta", "envelope"}
# The keys that may stand beside each action.
_ACTIONS = {
    "send": _MESSAGE | {"answers", "until"},
    "notify": _MESSAGE - {"start"},
    "list": _MESSAGE - {"start"},
    "raw": _SENDING,
    "bytes": _SENDING,
    "http": _SENDING | {"url"},
    "wait": _JUDGING,
    "cancel": set(),
    "check": _JUDGING,
}


def validate(document: Json, source: str, known_checks: set[str]) -> None:
    mistakes.validate(document, source, SERVER_KEY, known_checks, _check_scenario)


def _check_scenario(entry: Mapping) -> None:
    def line(key: str) -> int:
        return line_of(entry, key, entry.line)

    needs, each = entry.get("needs", {}), entry.get("each", {})
    require_known("fact", [key for key in needs.get("server", {}) if key not in OPERATORS], FACTS, line("needs"))
    check_value(needs.get("server"), line("needs"), {}, pattern=True)
    require_known("subject", [source for source in each.values() if isinstance(source, str)], subjects(), line("each"))

    variables: dict[str, Iterable[str] | None] = {"server": FACTS, **dict.fromkeys(each)}
    started = {"connection"}
    for step in [*entry["steps"], *entry.get("cleanup", [])]:
        _check_step(step, variables, started)
        if step.get("via") == "restarted" and not needs.get("alone"):
            raise MistakeError(step.line, "a scenario that restarts the server must have 'needs: {alone: true}'")
    if not any("expect" in step or is_unchecked(step) for step in entry["steps"]):
        raise MistakeError(entry.line, f"no step of '{entry['id']}' has 'expect', so it could never fail")


def _check_step(step: Mapping, variables: dict[str, Iterable[str] | None], started: set[str]) -> None:
    actions = [key for key in step if key in _ACTIONS]
    if len(actions) != 1:
        found = f"has {' and '.join(actions)}; start each step with '- '" if actions else "has none"
        raise MistakeError(step.line, f"a step takes one of {', '.join(_ACTIONS)}, and this {found}")
    [action] = actions
    if "expect" in step and "assume" in step:
        raise MistakeError(step.line, "a step has 'expect' or 'assume', not both")
    if action in ("wait", "cancel"):
        names = started if action == "wait" else started - {"connection"}
        require_known("started request", step[action], names, step.line)
    for key, value in step.items():
        line = line_of(step, key, step.line)
        if key != action and key not in _ACTIONS[action]:
            raise MistakeError(line, f"'{key}' does not go with '{action}'")
        is_text = isinstance(value, str) and not VARIABLE.fullmatch(value) and (key, value) != ("meta", OMIT)
        if is_text and key in ("meta", "envelope", "headers", "answers"):
            raise MistakeError(line, f"'{key}' must be a mapping or a variable")
        if key != "otherwise":
            check_value(value, line, variables, pattern=key in ("expect", "assume", "until"))
    started.add(step.get("start", "connection"))
    variables |= dict.fromkeys(variables_set_by(step))
    if "save" in step:
        variables[step["save"]] = None if action == "check" else mistakes.schema()["$defs"]["reply"]["properties"]
