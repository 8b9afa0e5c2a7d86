"""The bundled checks and the ledger account for each other."""

from collections import Counter
from pathlib import Path

import pytest

from mcp_conformance import yamlfile
from mcp_conformance.checks.scenario_files import BUNDLED
from mcp_conformance.commands import index
from mcp_conformance.servers import catalog
from mcp_conformance.servers.scenario import loader
from mcp_conformance.servers.scenario.validation import validate
from mcp_conformance.spec.requirements import ledger

FILES = sorted([*BUNDLED.glob("*/*.yaml"), *BUNDLED.glob("official/unscored/*.yaml")])
IDS = [check.id for check in catalog.bundled()]


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_a_bundled_file_is_as_valid_as_a_users_must_be(file):
    document = yamlfile.load(file)
    if file.is_relative_to(BUNDLED / "official"):
        for entry in document["scenarios"]:
            for key in ("reported-as", "only-warns", "validates-schema"):
                entry.pop(key, None)
            for step in entry["steps"]:
                step.pop("reported-as", None)
    validate(document, file.name, set(IDS))
    assert loader.bundled(file)


def test_ids_are_unique():
    assert [name for name, count in Counter(IDS).items() if count > 1] == []


def test_checks_name_only_what_exists():
    assert {name for check in catalog.bundled() for name in check.requirements} <= set(ledger())
    assert {name for check in catalog.bundled() for name in check.implied_by} <= set(IDS)


def test_every_check_rests_on_a_requirement():
    assert [check.id for check in catalog.bundled() if not check.requirements] == [
        "messages/within-limits",
        "setup/testable",
    ]


@pytest.mark.parametrize("area", sorted({name.partition(".")[0] for name in ledger()}))
def test_each_requirement_is_claimed_in_all_its_revisions_or_says_why_not(area):
    wrong = []
    for requirement in (each for each in ledger().values() if each.id.startswith(f"{area}.")):
        checks = index.claims()[requirement.id]
        unclaimed = set(requirement.clauses).difference(*(check.revisions for check in checks))
        if checks if requirement.unseen else unclaimed:
            wrong.append(f"{requirement.id}: {'claimed, yet unseen' if requirement.unseen else sorted(unclaimed)}")
    assert wrong == []


def test_the_coverage_page_is_current():
    page = Path(__file__).parent.parent / "docs" / "coverage.md"
    assert page.read_text(encoding="utf-8") == index.coverage_page() + "\n", "mcp-conformance list --markdown"


def test_a_check_judges_the_party_that_its_requirements_bind():
    checks = [check for check in index.bundled() if check.requirements]
    assert [each.id for each in checks if {ledger()[name].party for name in each.requirements} != {each.party}] == []
    assert {each.id.partition("/")[0] for each in checks if each.is_extension} == {"extensions"}
