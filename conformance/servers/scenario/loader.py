"""Reads scenario files: the bundled ones, and the user's."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mcp_conformance import scenarios, yamlfile
from mcp_conformance.checks.check import CheckKind
from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import Json, Object
from mcp_conformance.servers.scenario.scenario import Scenario
from mcp_conformance.spec.requirements import TRANSPORTS
from mcp_conformance.spec.revisions import span
from mcp_conformance.yamlfile import Mapping

BUNDLED = Path(scenarios.__file__).parent
USER_AREA = "user"


@dataclass
class UserFiles:
    scenarios: list[Scenario] = field(default_factory=list)
    samples: dict[str, Object] = field(default_factory=dict)


def bundled(file: Path) -> list[Scenario]:
    """These are validated by the project's tests, not at each start."""
    area = file.relative_to(BUNDLED).parts[0]
    shown_as = f"scenarios/{file.relative_to(BUNDLED).as_posix()}"
    return [_scenario(entry, area, file, shown_as) for entry in yamlfile.load(file)["scenarios"]]


def users(paths: list[Path], known_checks: set[str]) -> UserFiles:
    from mcp_conformance.servers.scenario.validation import validate  # jsonschema is slow to import

    loaded, places = UserFiles(), dict[str, str]()
    for file in dict.fromkeys(file for path in paths for file in _files(path)):
        document = yamlfile.load(file)
        validate(document, str(file), known_checks)
        loaded.samples |= {tool["name"]: tool for tool in document.get("tools", [])}
        for entry in document.get("scenarios", []):
            place = f"{file}:{entry.line}"
            if entry["id"] in places:
                raise InputError(f"{place}: the id '{entry['id']}' is already used at {places[entry['id']]}")
            places[entry["id"]] = place
            loaded.scenarios.append(_scenario(entry, USER_AREA, file, str(file)))
    return loaded


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if files := sorted(file for file in path.rglob("*") if file.suffix.lower() in (".yaml", ".yml")):
        return files
    raise InputError(f"{path}: the folder holds no .yaml or .yml file")


def _scenario(entry: Mapping, area: str, file: Path, shown_as: str) -> Scenario:
    needs, own = entry.get("needs", {}), area == USER_AREA
    return Scenario(
        id=f"{area}/{entry['id']}",
        title=entry.get("title") or entry["id"],
        requirements=words(entry.get("checks", [])),
        implied_by=words(entry.get("implied-by", [])),
        revisions=span(needs.get("revisions", "..")),
        transports=words(needs.get("transport", TRANSPORTS)),
        alone=bool(needs.get("alone")),
        exclusive=needs.get("alone") == "exclusive",
        kind=CheckKind.USER if own else CheckKind.OFFICIAL if area == "official" else CheckKind.BUNDLED,
        without_credentials=needs.get("credentials") is False,
        file=file,
        shown_as=shown_as,
        needs=needs,
        each=entry.get("each", {}),
        steps=entry["steps"],
        cleanup=entry.get("cleanup", []),
        granted=frozenset(_named_tools(entry)) if own else None,
    )


def words(value: Json) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def _named_tools(entry: Mapping) -> Iterator[str]:
    """The names that a scenario writes out to be called: in a step, or in a list that it goes through."""
    yield from _strings([source for source in entry.get("each", {}).values() if isinstance(source, list)])
    for step in [*entry["steps"], *entry.get("cleanup", [])]:
        params = step.get("params")
        yield from _strings([params.get("name") if isinstance(params, dict) else None, step.get("raw")])


def _strings(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
