"""The language of scenarios for clients, as users write it."""

import re
from collections import Counter
from pathlib import Path

import pytest

from mcp_conformance import yamlfile
from mcp_conformance.clients import catalog, loader
from mcp_conformance.clients.validation import validate
from mcp_conformance.errors import InputError
from mcp_conformance.reference.client import tasks
from mcp_conformance.reference.client.client import Client
from mcp_conformance.reports.model import Outcome
from mcp_conformance.spec.requirements import ledger
from tests.clients.harness import Plant, judge_plant

IDS = [check.id for check in catalog.bundled()]


@pytest.fixture
def load(tmp_path):
    def load_text(text):
        (file := tmp_path / "mine.yaml").write_bytes(text.encode())
        return loader.users([file], set(IDS))

    return load_text


def scenario(**members):
    return "client-scenarios:\n  - id: mine\n" + "".join(f"    {key}: {text}\n" for key, text in members.items())


def test_the_bundled_files_are_as_valid_as_a_users_must_be():
    for file in loader.FOLDER.glob("*/*.yaml"):
        validate(yamlfile.load(file), file.name, set(IDS))


def test_the_bundled_checks_are_distinct_and_rest_on_requirements_for_clients():
    assert [name for name, count in Counter(IDS).items() if count > 1] == []
    for check in catalog.bundled():
        assert {ledger()[name].party for name in check.requirements} == {"client"}, check.id
        assert set(check.implied_by) <= set(IDS), check.id


@pytest.mark.parametrize(
    ("members", "words"),
    [
        ({"expect": "{outcom: failed}"}, "mine.yaml:3: unknown key 'outcom'; did you mean 'outcome'?"),
        ({"expect": "{outcome: faild}"}, "did you mean 'failed'?"),
        ({"mock": "[{on: ping, reslt: {}}]", "expect": "{called: true}"}, "did you mean 'result'?"),
        ({"mock": "[{result: {a: $mock.wrd}}]", "expect": "{called: true}"}, "did you mean 'word'?"),
        ({"mock": "[{result: {}, error: {}}]", "expect": "{called: true}"}, "'result' or 'error', not both"),
        ({"mock": "[{status: 99}]", "expect": "{called: true}"}, "less than the minimum"),
        ({"mock": "[{end: stop}]", "expect": "{called: true}"}, "'end'"),
        ({"expect": "{methods: {$$contain: ping}}"}, "did you mean '$$contains'?"),
        ({"checks": "client.http.acept", "expect": "{called: true}"}, "did you mean 'client.http.accept'?"),
        ({"needs": "{launch: shared}", "wait": "1", "expect": "{called: true}"}, "'wait' does not go with"),
        ({"mock": "[{on: ping}]"}, "'expect' is a required property"),
    ],
)
def test_a_mistake_is_named_with_its_line(load, members, words):
    with pytest.raises(InputError, match=re.escape(words)):
        load(scenario(**members))


@pytest.mark.parametrize(
    ("members", "outcome", "words"),
    [
        ({"expect": "{methods: {$$first: initialize}}"}, Outcome.PASSED, ""),
        (
            {"expect": "{requests: {tools/call: [{params: {arguments: {a: 6}}}]}}"},
            Outcome.FAILED,
            "expected 6, found 5",
        ),
        ({"mock": "[{on: prompts/list, result: {}}]", "expect": "{called: true}"}, Outcome.UNTESTED, "prompts/list"),
        ({"assume": "{called: false}", "expect": "{called: true}"}, Outcome.UNTESTED, "precondition"),
        ({"only-if": "{called: false}", "if-not": "It calls", "expect": "{called: true}"}, Outcome.SKIPPED, "It calls"),
        (
            {"needs": "{capabilities: {tasks: {}}}", "expect": "{called: true}"},
            Outcome.SKIPPED,
            "does not declare tasks",
        ),
        (
            {"mock": "[{result: {a: $request.params.no}}]", "expect": "{called: true}"},
            Outcome.ERROR,
            "there is no 'no'",
        ),
        ({"mock": "[{headers: {Bad Name: x}}]", "expect": "{called: true}"}, Outcome.ERROR, "not valid HTTP"),
    ],
)
def test_a_users_scenario_gets_its_outcome(load, members, outcome, words):
    [result] = judge_plant(Plant(), load(scenario(**members)))
    assert (result.id, result.outcome) == ("client/user/mine", outcome)
    assert words in result.message


def test_a_file_with_a_byte_order_mark_and_crlf_reads_the_same(load):
    [result] = judge_plant(Plant(), load("\ufeff" + scenario(expect="{called: false}").replace("\n", "\r\n")))
    assert (result.outcome, result.step.line) == (Outcome.FAILED, 2)


def test_the_example_in_the_docs_passes(load):
    page = Path(__file__).parents[2] / "docs" / "clients.md"
    [example] = re.findall(r"```yaml\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert {result.outcome for result in judge_plant(Plant(), load(example))} == {Outcome.PASSED}


def test_scenarios_share_a_launch_until_it_fails():
    starts, names = [], ["client/tools/audio", "client/tools/resource-link", "client/reading/open-members"]

    def counted(original, revision):
        starts.append(revision)
        original(revision)

    def refuses_audio(original, result):
        assert "audio" not in str(result)
        return result

    judge_plant(Plant(changes={Client.connect: counted}), names)
    assert len(starts) == 3  # the ordinary launch, the shared one, and one with an error for comparison
    results = judge_plant(Plant(changes={Client.checked: refuses_audio}), names)
    assert [result.outcome for result in results] == [Outcome.WARNED, Outcome.PASSED, Outcome.PASSED]


def test_a_client_that_shows_no_outcome_is_untested_on_what_it_reads_last():
    silent = Plant(changes={tasks.run: lambda original, client, variables, show: original(client, variables, str) * 0})
    results = judge_plant(silent, ["client/tools/audio", "client/sse/comments"])
    assert [result.outcome for result in results] == [Outcome.UNTESTED, Outcome.PASSED]
