"""The form of the ledger's files. Whether an entry agrees with the specification is a matter for review."""

import re
from pathlib import Path

import pytest

from mcp_conformance import yamlfile
from mcp_conformance.spec import requirements
from mcp_conformance.spec.revisions import span

FOLDER = Path(requirements.__file__).parent / "ledger"
FILES = {
    file.relative_to(FOLDER).with_suffix("").as_posix().replace("/", "."): yamlfile.load(file)
    for file in sorted(FOLDER.rglob("*.yaml"))
}
CLAUSE = re.compile(r"(MUST|SHOULD|ADVICE) (https://\S+|[a-z/-]+(?<!/index)(#[a-z0-9%-]+)?)")

each_file = pytest.mark.parametrize("prefix", FILES)


def test_every_entry_is_loaded_under_its_own_id():
    names = [name for entries in FILES.values() for name in entries]
    assert names
    assert sorted(names) == sorted(requirements.ledger())


@each_file
def test_ids_start_with_the_name_of_their_file(prefix):
    for name in FILES[prefix]:
        assert re.fullmatch(rf"{prefix}\.[a-z0-9]+(-[a-z0-9]+)*", name)


@each_file
def test_entries_have_known_keys_and_either_a_fix_or_a_reason(prefix):
    for name, entry in FILES[prefix].items():
        assert set(entry) - {"transports"} in ({"says", "binds", "fix"}, {"says", "binds", "unseen"}), name


@each_file
def test_texts_are_single_lines(prefix):
    for name, entry in FILES[prefix].items():
        for key in entry.keys() & {"says", "fix", "unseen"}:
            assert re.fullmatch(r".+\.", entry[key]), name


@each_file
def test_spans_are_valid_and_do_not_overlap(prefix):
    for name, entry in FILES[prefix].items():
        spans = [span(text) for text in entry["binds"]]
        revisions = [revision for covered in spans for revision in covered]
        assert spans, name
        assert all(spans), name
        assert len(revisions) == len(set(revisions)), name


@each_file
def test_clauses_are_a_level_and_a_page(prefix):
    for name, entry in FILES[prefix].items():
        for clause in entry["binds"].values():
            assert CLAUSE.fullmatch(clause), name


@each_file
def test_transports_are_known(prefix):
    for name, entry in FILES[prefix].items():
        transports = entry.get("transports", requirements.TRANSPORTS)
        assert transports, name
        assert set(transports) <= set(requirements.TRANSPORTS), name
