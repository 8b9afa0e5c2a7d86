"""Reads scenario files: the bundled ones, and the user's."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.checks import scenario_files
from mcp_conformance.checks.scenario_files import BUNDLED, SERVER_KEY, USER_AREA
from mcp_conformance.jsondata import Json, Object, dig
from mcp_conformance.servers.scenario.scenario import Scenario
from mcp_conformance.yamlfile import Mapping


@dataclass
class UserFiles:
    scenarios: list[Scenario] = field(default_factory=list)
    samples: dict[str, Object] = field(default_factory=dict)


def bundled(file: Path) -> list[Scenario]:
    """These are validated by the project's tests, not at each start."""
    return [bundled_scenario(entry, file) for entry in yamlfile.load(file)[SERVER_KEY]]


def bundled_scenario(entry: Mapping, file: Path) -> Scenario:
    path = file.relative_to(BUNDLED)
    return _scenario(entry, path.parts[0], file, f"scenarios/{path.as_posix()}")


def users(paths: list[Path], known_checks: set[str]) -> UserFiles:
    from mcp_conformance.servers.scenario.validation import validate  # jsonschema is slow to import

    files = scenario_files.read(paths, lambda document, source: validate(document, source, known_checks))
    return UserFiles(
        [_scenario(entry, USER_AREA, file, str(file)) for file, entry in scenario_files.entries(files, SERVER_KEY)],
        {tool["name"]: tool for document in files.values() for tool in document.get("tools") or []},
    )


def _scenario(entry: Mapping, area: str, file: Path, shown_as: str) -> Scenario:
    needs, from_user = entry.get("needs", {}), area == USER_AREA
    return Scenario(
        **scenario_files.check_fields(entry, area),
        alone=bool(needs.get("alone")),
        exclusive="lists" if needs.get("alone") == "exclusive" else "",
        connection=needs.get("connection", "own" if from_user else "shared"),
        file=file,
        shown_as=shown_as,
        needs=needs,
        each=entry.get("each", {}),
        steps=entry["steps"],
        cleanup=entry.get("cleanup", []),
        granted=frozenset(_named_tools(entry)) if from_user else None,
    )


def _named_tools(entry: Mapping) -> Iterator[str]:
    """The names that a scenario writes out to be called: in a step, or in a list that it goes through."""
    yield from _strings([source for source in entry.get("each", {}).values() if isinstance(source, list)])
    for step in [*entry["steps"], *entry.get("cleanup", [])]:
        yield from _strings([dig(step, "params", "name"), step.get("raw")])


def _strings(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
