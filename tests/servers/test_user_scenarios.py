"""Users' scenario files: those that must not load, must fail and must pass."""

import re
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mcp_conformance import yamlfile
from mcp_conformance.checks.matcher import OPERATORS
from mcp_conformance.checks.values import BUILDERS
from mcp_conformance.errors import InputError
from mcp_conformance.servers.context import FACTS
from mcp_conformance.servers.scenario import loader
from mcp_conformance.servers.scenario.validation import validate
from tests.judging import judge, target_for
from tests.planted.harness import DROP, serve

MANUAL = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text(encoding="utf-8")
ADD = """\
scenarios:
  - id: add
    title: add sums its arguments
    steps:
      - send: tools/call
        params: {name: add, arguments: {a: 2, b: 3}}
        expect:
          result: {structuredContent: {result: 5}}
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        file = tmp_path / "mine.yaml"
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return loader.users([file], set())

    return load


@pytest.fixture
def run(load):
    def run(text, transport="http"):
        with serve(transport=transport) as address:
            return judge(target_for(address), load(text).scenarios)

    return run


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("expect:", "expects:", "7: unknown key 'expects'; did you mean 'expect'?"),
        ("result: {s", "reslt: {s", "8: unknown key 'reslt'; did you mean 'result'?"),
        ("steps:", "Steps:", "4: unknown key 'Steps'; did you mean 'steps'?"),
        ("scenarios:", "scenario:", "1: unknown key 'scenario'; did you mean 'scenarios'?"),
        ("result: 5", "result: {$$exist: true}", "8: unknown operator '$$exist'; did you mean '$$exists'?"),
        ("result: 5", "result: {$min: 1}", "8: unknown operator '$min'; did you mean '$$min'?"),
        ("result: 5", "result: {$$type: int}", "8: unknown type 'int'; did you mean 'integer'?"),
        ("result: 5", "result: {$$matches: '('}", "8: not a regular expression"),
        ("result: 5", "result: {$$anyOf: 5}", "8: '$$anyOf' takes a value of type array"),
        ("result: 5", "result: $sever.url", "8: unknown variable '$sever'; did you mean 'server'?"),
        ("a: 2", "a: $server.revison", "6: unknown member of $server 'revison'; did you mean 'revision'?"),
        ("a: 2", "a: {$$min: 1}", "6: unknown operator '$$min'"),
        ("title: add", "checks: jsonrpc.method-notfound #", "3: unknown requirement 'jsonrpc.method-notfound'; did"),
        ("title: add", "needs: {transport: htp} #", "3: 'transport' cannot be 'htp'; did you mean 'http'?"),
        ("title: add", "needs: {revisions: 2026-07-29} #", "3: unknown revision '2026-07-29'; did you mean"),
        ("title: add", "each: {tool: tool} #", "3: unknown subject 'tool'; did you mean 'tools'?"),
        ("title: add", "id: again #", "3: the key 'id' is repeated from line 2"),
        ("expect:", "assume:", "2: no step of 'add' has 'expect'"),
        ("result: {structuredContent: {result: 5}}", "{}", "7: 'expect' is empty"),
        ("result: {structuredContent: {result: 5}}", "", "7: 'expect' must be of type object, not null"),
        ("params:", "notify: x\n        params:", "5: a step takes one of"),
        ("send: tools/call", "wait: nothing", "5: unknown started request 'nothing'"),
        ("b: 3}}", "b: 3}", "7: not valid YAML"),
        ("a: 2", "a: !!python/object/apply:os.getcwd []", "6: the tag"),
        (ADD, "", "1: a scenario file is a mapping"),
        (ADD, ADD + ADD.removeprefix("scenarios:\n"), "9: the id 'add' is already used at"),
    ],
)
def test_a_mistake_names_its_line_its_cause_and_the_nearest_word(load, old, new, message):
    with pytest.raises(InputError, match=re.escape(f"mine.yaml:{message}")):
        load(ADD.replace(old, new))


def test_a_file_as_windows_saves_it_is_the_same(load):
    [saved] = load(b"\xef\xbb\xbf# mine\r\n" + ADD.replace("\n", "\r\n").encode()).scenarios
    assert saved.steps == load(ADD).scenarios[0].steps


def test_dates_and_no_stay_text():
    assert yamlfile.parse("[2026-07-28, no, 007, 1e3, true]", "") == ["2026-07-28", "no", "007", 1000.0, True]


@pytest.mark.parametrize("text", ["a: &a [*a]", "[" * 200_000, "- " * 200_000, "{a: " * 100_000])
def test_endless_nesting_is_refused(text):
    with pytest.raises(InputError):
        yamlfile.parse(text, "")


@settings(derandomize=True, database=None, max_examples=150, deadline=None)
@given(
    st.integers(0, len(ADD)), st.integers(0, 8), st.sampled_from(["", ":", "- ", "{", "$x", "$$not: ", "[]", "~", "\n"])
)
def test_any_edit_loads_or_gives_a_message(start, length, inserted):
    with suppress(InputError):
        document = yamlfile.parse(ADD[:start] + inserted + ADD[start + length :], "")
        validate(document, "", set())
        assert any("expect" in step for step in document["scenarios"][0]["steps"])


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_manuals_example_passes_in_both_eras(run, transport):
    assert ADD in MANUAL
    assert [(each.id, each.outcome) for each in run(ADD, transport)] == [("user/add", "passed")] * 2


def test_the_manual_has_every_word_of_the_language():
    words = [*OPERATORS, *BUILDERS, *FACTS]
    assert [word for word in words if f"`{word}" not in MANUAL] == []


def test_a_miss_is_a_failure_that_shows_its_step(run):
    result = run(ADD.replace("result: 5", "result: 6"))[0]
    assert result.outcome == "failed"
    assert result.message == "tools/call add: result.structuredContent.result: expected 6, found 5"
    assert (result.step.line, result.step.text.splitlines()[0]) == (5, "- send: tools/call")


def test_an_invalid_request_is_the_steps_mistake_unless_it_expects_a_refusal(run):
    nameless = ADD.replace("name: add, ", "")
    assert "its request is invalid: /params/name is missing" in run(nameless)[0].message
    assert run(nameless.replace("result: {structuredContent: {result: 5}}", "error: {}"))[0].outcome == "passed"


def test_an_assumption_that_does_not_hold_leaves_it_untested(run):
    text = (
        "scenarios: [{id: a, steps: [{send: nothing, assume: {result: {}}}, {send: tools/list, expect: {result: {}}}]}]"
    )
    assert run(text)[0].outcome == "untested"


def test_what_only_http_can_show_is_no_pass_on_stdio(run):
    text = "scenarios: [{id: a, steps: [{send: tools/list, expect: {status: 418}}]}]"
    assert (run(text, "stdio")[0].outcome, run(text, "http")[0].outcome) == ("skipped", "failed")


def test_saved_replies_each_and_answers(run):
    text = """
    scenarios:
      - id: a
        each: {word: [Lisbon, Porto]}
        steps:
          - {send: tools/call, params: {name: echo, arguments: {text: $word}}, save: echoed}
          - send: tools/call
            params: {name: plan_trip}
            answers: {content: {city: $echoed.result.content.0.text}}
            expect: {result: {content: {$$contains: {text: {$$contains: $word}}}}}
    """
    assert [each.outcome for each in run(text)] == ["passed"] * 2


def test_a_request_that_gets_nothing_does_not_pass_for_lack_of_an_error(load):
    def drops_calls(server):
        server.on_http_request()(lambda http: DROP if b"tools/call" in http.body else None)

    text = ADD.replace("result: {structuredContent: {result: 5}}", "error: {$$exists: false}")
    with serve(drops_calls, "http", speaks=("2026-07-28",)) as url:
        [result] = judge(target_for(url), load(text).scenarios)
    assert result.outcome == "failed"
    assert "tools/call add got no response" in result.message


def test_a_list_of_an_unknown_kind_has_pages(run):
    text = "scenarios: [{id: a, needs: {revisions: handshake}, steps: [{list: ping, expect: {pages: [{}]}}]}]"
    assert {each.outcome for each in run(text)} == {"passed", "skipped"}


def test_a_line_that_is_indented_with_a_tab_is_named_as_such(load):
    with pytest.raises(InputError, match=r":2: not valid YAML: .*; indent with spaces, not tabs"):
        load(ADD.replace("  - id", "\t- id"))


def test_a_started_request_that_is_only_waited_for_fails_on_an_error(run):
    steps = "[{send: prompts/get, params: {name: nope}, start: a}, {wait: a}, {list: tools/list}]"
    assert {each.outcome for each in run(f"scenarios: [{{id: mine, steps: {steps}}}]")} == {"failed"}


def test_a_markdown_fence_around_the_file_is_named_as_such(load):
    with pytest.raises(InputError, match="starts with a Markdown code fence"):
        load(f"```yaml\n{ADD}```\n")
