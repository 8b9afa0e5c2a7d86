"""Scenarios that write: values read out of text, and cleanup."""

import json

import pytest

from mcp_conformance.errors import InputError
from mcp_conformance.servers.scenario import loader
from tests.judging import judge, target_for
from tests.planted.harness import serve

ADD = "{send: tools/call, params: {name: add_note}, save: made, expect: {result: %s}}"
DELETE = "{send: tools/call, params: {name: delete_note, arguments: {id: %s}}}"
MADE = "$made.result.content.0.text.id"


def text(words, **members):
    return {"content": [{"type": "text", "text": words}], **members}


@pytest.fixture
def run(tmp_path):
    """The scenario's result, and the ids that were deleted."""

    def run(steps, cleanup=(), added=None, deleted=None):
        ids = []

        def delete(call):
            ids.append(call.arguments["id"])
            return deleted or text("Done")

        def notes(server):
            server.add_tool("add_note", added or text(json.dumps({"id": 17})), annotations=None)
            server.add_tool("delete_note", delete, annotations=None, inputSchema={"type": "object"})

        keys = f"steps: [{', '.join(steps)}]" + (f", cleanup: [{', '.join(cleanup)}]" if cleanup else "")
        (file := tmp_path / "mine.yaml").write_text(f"scenarios: [{{id: notes, {keys}}}]")
        scenarios = loader.users([file], set()).scenarios
        with serve(notes, "http", speaks=("2026-07-28",)) as url:
            [result] = judge(target_for(url), scenarios)
        return result, ids

    return run


@pytest.mark.parametrize(
    ("written", "sent"),
    [
        (MADE, 17),
        (f'"note://{MADE}/x"', "note://17/x"),
        ('"${made.result.content.0.text.id}.txt"', "17.txt"),
        ('"$5 in $HOME or ${PWD}"', "$5 in $HOME or ${PWD}"),
        ('{$$literal: "a $made"}', "a $made"),
    ],
)
def test_a_value_is_read_out_of_json_in_a_text(run, written, sent):
    result, ids = run([ADD % "{content: [{text: {$$json: {id: 17}}}]}", DELETE % written])
    assert (result.outcome, ids) == ("passed", [sent])


def test_a_named_group_sets_a_variable(run):
    captures = r"{content: [{text: {$$matches: 'note (?P<id>\d+)'}}]}"
    result, ids = run([ADD % captures, DELETE % "$id", DELETE % "{$$number: $id}"], added=text("Made note 17."))
    assert (result.outcome, ids) == ("passed", ["17", 17])


@pytest.mark.parametrize("written", ['"note://$mad.result.id"', '"code $mad.error.code"', '"${mde}.txt"'])
def test_a_misspelt_variable_within_a_text_is_refused(run, written):
    with pytest.raises(InputError, match="did you mean 'made'"):
        run([ADD % "{}", DELETE % written])


def test_cleanup_runs_after_a_miss(run):
    result, ids = run([ADD % "{isError: true}", DELETE % 1], [DELETE % MADE])
    assert (result.outcome, ids) == ("failed", [17])


def test_cleanup_leaves_out_what_was_never_made_and_the_tools_error_leads(run):
    failure = text("NameError: db", isError=True)
    result, ids = run([ADD % "{structuredContent: {}}"], [DELETE % f'"n/{MADE}"', DELETE % 2], added=failure)
    assert (result.outcome, ids) == ("failed", [2])
    assert result.message.startswith('tools/call add_note got a result with isError "NameError: db"')
    assert "cleanup" not in result.message


@pytest.mark.parametrize("expected", ["{}", "{isError: true}"])
def test_a_cleanup_that_fails_is_reported(run, expected):
    result, _ = run([ADD % expected], [DELETE % MADE], deleted=text("Locked", isError=True))
    assert (result.outcome, "Locked" in result.message) == ("failed", True)
