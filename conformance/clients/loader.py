"""Reads the scenarios for clients: the bundled ones, and those in the user's files."""

from pathlib import Path

from mcp_conformance import yamlfile
from mcp_conformance.checks import scenario_files
from mcp_conformance.checks.check import CheckKind
from mcp_conformance.checks.scenario_files import BUNDLED, CLIENT_KEY, USER_AREA
from mcp_conformance.clients.scenario import ClientScenario
from mcp_conformance.yamlfile import Mapping

_SLOW_SECONDS = 5
FOLDER = BUNDLED / "client"


def bundled(file: Path) -> list[ClientScenario]:
    """These are validated by the project's tests, not at each start."""
    shown_as = f"scenarios/{file.relative_to(BUNDLED).as_posix()}"
    return [_scenario(entry, file.parent.name, file, shown_as) for entry in yamlfile.load(file)[CLIENT_KEY]]


def users(paths: list[Path], known_checks: set[str]) -> list[ClientScenario]:
    from mcp_conformance.clients.validation import validate  # jsonschema is slow to import

    files = scenario_files.read(paths, lambda document, source: validate(document, source, known_checks))
    return [_scenario(entry, USER_AREA, file, str(file)) for file, entry in scenario_files.entries(files, CLIENT_KEY)]


def _scenario(entry: Mapping, area: str, file: Path, shown_as: str) -> ClientScenario:
    fields = scenario_files.check_fields(entry, area)
    fields["id"] = f"client/{fields['id']}"
    return ClientScenario(
        **fields,
        contract_only=bool(entry.get("needs", {}).get("contract")) or fields["kind"] is CheckKind.OFFICIAL,
        slow=max(entry.get("wait", 0), entry.get("linger", 0)) > _SLOW_SECONDS,
        file=file,
        shown_as=shown_as,
        entry=entry,
    )
