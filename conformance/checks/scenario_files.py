"""What the scenarios for servers and for clients share: their files, their heading, and how a finding quotes them."""

from collections.abc import Callable, Iterator
from pathlib import Path
from textwrap import dedent

from mcp_conformance import scenarios, yamlfile
from mcp_conformance.checks.check import CheckKind
from mcp_conformance.checks.values import words
from mcp_conformance.errors import InputError
from mcp_conformance.jsondata import Json, Object, brief, dig
from mcp_conformance.reports.model import Source
from mcp_conformance.spec.requirements import TRANSPORTS
from mcp_conformance.spec.revisions import span
from mcp_conformance.yamlfile import Mapping

BUNDLED = Path(scenarios.__file__).parent
USER_AREA = "user"
SERVER_KEY, CLIENT_KEY = "scenarios", "client-scenarios"


def read(paths: list[Path], validate: Callable[[Json, str], None]) -> dict[Path, Mapping]:
    """The user's files, and those in the user's folders."""
    documents = {}
    for file in dict.fromkeys(file for path in paths for file in _files(path)):
        documents[file] = yamlfile.load(file)
        validate(documents[file], str(file))
    return documents


def entries(documents: dict[Path, Mapping], key: str) -> Iterator[tuple[Path, Mapping]]:
    places: dict[str, str] = {}
    for file, document in documents.items():
        for entry in document.get(key) or []:
            place = f"{file}:{entry.line}"
            if entry["id"] in places:
                raise InputError(f"{place}: the id '{entry['id']}' is already used at {places[entry['id']]}")
            places[entry["id"]] = place
            yield file, entry


def check_fields(entry: Mapping, area: str) -> Object:
    """Those of Check that any scenario gives."""
    needs = entry.get("needs", {})
    return {
        "id": f"{area}/{entry['id']}",
        "title": entry.get("title") or entry["id"],
        "requirements": words(entry.get("checks", [])),
        "implied_by": words(entry.get("implied-by", [])),
        "revisions": span(needs.get("revisions", "..")),
        "transports": words(needs.get("transport", TRANSPORTS)),
        "kind": {USER_AREA: CheckKind.USER, "official": CheckKind.OFFICIAL}.get(area, CheckKind.BUNDLED),
    }


def source_of(item: Object, file: Path, shown_as: str) -> Source:
    """The text of an item of a list, such as a step."""
    assert isinstance(item, Mapping)
    lines = yamlfile.read_text(file).split("\n")[item.line - 1 : item.end_line]
    indent = len(lines[0]) - len(lines[0].lstrip())
    inside = [line for line in lines[1:] if line[: indent + 1].isspace()]
    return Source(shown_as, item.line, dedent("\n".join([lines[0], *inside])).rstrip())


def label_of(value: Json) -> str:
    """The name of one value of `each` in findings."""
    if isinstance(label := dig(value, "label"), str):
        return label
    return value if isinstance(value, str) and value.strip() and len(value) < 60 else brief(value, 60)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if files := sorted(file for file in path.rglob("*") if file.suffix.lower() in (".yaml", ".yml")):
        return files
    raise InputError(f"{path}: the folder holds no .yaml or .yml file")
