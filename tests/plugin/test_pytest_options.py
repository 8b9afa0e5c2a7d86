"""The suite behaves as pytest users expect."""

import json
import os
import shlex
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest

from mcp_conformance import cli, reports
from tests.judging import option_for
from tests.planted.harness import result, serve

CHECK = "errors/unknown-method"
ONLY = ("-k", f"{CHECK}[")
BOTH = ("2026-07-28", "2025-11-25")


def serves_any_method(server):
    @server.on_reply()
    def _(reply):
        if reply.get("error", {}).get("code") == -32601:
            return result({"found": "anyway"})


@pytest.fixture
def broken():
    with serve(serves_any_method, "http", speaks=BOTH) as url:
        yield option_for(url)


def test_the_reference_server_passes_strictly_and_gets_its_reports(suite, folder):
    run = suite("--mcp-server=reference", "--mcp-strict")
    assert run.status == 0, run.output
    jsonschema.validate(run.report, json.loads(Path(reports.__file__).with_name("report.schema.json").read_bytes()))
    [server] = run.report["servers"]
    assert (server["name"], server["transport"], server["revisions"]) == ("reference", "stdio", list(BOTH))
    assert {name: (score["total"]) for name, score in server["official"].items()} == {BOTH[0]: 37, BOTH[1]: 30}
    assert list(run.outcomes.values()).count("passed") > 140
    assert "Not called: erase_notes" in run.output
    assert len(run.output.partition("MCP conformance")[2].splitlines()) < 36
    assert "green" in json.loads((folder / "out/badge.json").read_bytes())["color"]
    assert {path.name for path in folder.iterdir()} - {".pytest_cache"} == {"out"}


def test_collect_only_lists_clean_ids_and_not_the_users_tests(suite, folder):
    (folder / "test_mine.py").write_text("def test_mine(): pass")
    run = suite("--mcp-server=reference", "--collect-only", "-q")
    assert f"mcp/reference::{CHECK}[2026-07-28]" in run.output.splitlines()
    assert "site-packages" not in run.output
    assert "test_mine" not in run.output
    assert "test_mine" in suite("--mcp-server=reference", "--collect-only", "-q", "test_mine.py").output


def test_a_failure_says_what_is_wrong_and_its_command_reproduces_it(suite, broken, monkeypatch):
    monkeypatch.setenv("CI", "true")  # where pytest does not shorten its summary
    run = suite(broken, *ONLY)
    assert run.status == 1
    for part in ("MUST (jsonrpc.method-not-found)", "https://", "> POST", '"found"', "To fix:"):
        assert part in run.output
    assert (run.output.count("To reproduce:"), f"The same in: {BOTH[1]}" in run.output) == (1, True)
    again = suite(*shlex.split(run.results(CHECK)[0]["reproduce"])[1:])
    assert again.outcomes == {(CHECK, BOTH[0]): "failed"}


def test_last_failed_runs_only_those(suite, broken):
    cache = ("-o", "cache_dir=cache")  # under tox, the default folder is shared by every nested run
    suite(broken, *cache, "-k", f"{CHECK}[ or tools/list[")
    again = suite(broken, *cache, "--lf")
    assert again.outcomes == {(CHECK, revision): "failed" for revision in BOTH}
    assert "setup/testable" in suite(broken, *cache, "--lf", "--collect-only", "-q").output


def test_an_items_id_selects_it(suite):
    run = suite("--mcp-server=reference", f"mcp/reference::{CHECK}[{BOTH[0]}]", "mcp/reference::tools/list")
    assert run.status == 0, run.output
    assert set(run.outcomes) == {(CHECK, BOTH[0]), *(("tools/list", revision) for revision in BOTH)}
    assert run.report["partial"]
    assert suite("--mcp-server=reference", "mcp/reference::tools/lisp").status == pytest.ExitCode.USAGE_ERROR
    assert "command not found" in suite("--mcp-server=absent", "mcp/absent::tools/list").output


@pytest.mark.parametrize("mode", ["--setup-only", "--setup-plan", "--fixtures", "--markers"])
def test_a_run_that_only_lists_passes_and_leaves_earlier_files_alone(suite, folder, mode):
    arguments = ("--mcp-server=reference", *ONLY, "--mcp-save-traffic=out/run.jsonl")
    (folder / "out").mkdir()
    suite(*arguments)
    written = {path: path.read_bytes() for path in folder.glob("out/*")}
    assert suite(*arguments, mode).status == 0
    assert {path: path.read_bytes() for path in folder.glob("out/*")} == written


def test_x_stops_at_the_first_failure_and_the_badge_is_not_green(suite, broken, folder):
    run = suite(broken, "-x", *ONLY)
    assert list(run.outcomes.values()).count("failed") == 1
    assert (CHECK, BOTH[1]) not in run.outcomes
    assert "green" not in (folder / "out/badge.json").read_text()


def test_a_narrowed_run_is_never_green(suite, folder):
    assert suite("--mcp-server=reference", *ONLY).status == 0
    assert "green" not in (folder / "out/badge.json").read_text()


def test_a_run_that_judged_nothing_does_not_pass(suite):
    run = suite("--mcp-server=reference", "-k", "sessions/")
    assert run.status == pytest.ExitCode.NO_TESTS_COLLECTED
    assert "nothing was judged" in run.output


@pytest.mark.parametrize("selection", [ONLY, ["--collect-only"]])
def test_no_selection_hides_a_failed_set_up(suite, selection):
    run = suite("--mcp-server=reference", "--mcp-server=no-such-program", *selection)
    assert run.status != 0
    assert "command not found" in run.output


def test_a_named_revision_must_be_spoken_by_some_server(suite):
    arguments = (f"--mcp-revision={','.join(BOTH)}", *ONLY)
    with serve(speaks=BOTH[:1]) as new, serve(speaks=BOTH[1:]) as old:
        alone = suite(option_for(new), *arguments)
        assert (alone.status, alone.outcomes["setup/start", BOTH[1]]) == (1, "error")
        assert suite(option_for(new), option_for(old), *arguments).status == 0


def test_a_finding_keeps_its_lines_on_an_ascii_terminal(suite, folder):
    (folder / "mine.yaml").write_text(
        'scenarios: [{id: snow, steps: [{send: tools/list, expect: {result: {tools: "\\u2603"}}}]}]'
    )
    arguments = ("--mcp-server=reference", "--mcp-scenarios=mine.yaml", "-k", "user/snow")
    run = suite(*arguments, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert "\nTo reproduce: " in run.output


def test_junit_has_durations_and_requirements(suite, broken, folder):
    suite(broken, *ONLY, "--junitxml=junit.xml")
    case = ElementTree.parse(folder / "junit.xml").find(".//testcase")
    assert case.get("name") == f"{CHECK}[{BOTH[0]}]"
    assert float(case.get("time")) > 0
    assert case.find("properties/property[@name='requirement']").get("value") == "jsonrpc.method-not-found"
    assert "expected an error" in case.find("failure").text


def test_a_warning_fails_only_a_strict_run(suite, folder):
    (folder / "mine.yaml").write_text(
        "scenarios: [{id: soft, checks: pagination.invalid-cursor, steps: [{send: tools/list, expect: {error: {}}}]}]"
    )
    arguments = ("--mcp-server=reference", "--mcp-scenarios=mine.yaml", "-k", "user/soft")
    lenient, strict = suite(*arguments), suite(*arguments, "--mcp-strict")
    assert (lenient.status, strict.status) == (0, 1)
    assert "WARNED user/soft" in lenient.output
    assert "mine.yaml:1" in strict.output
    assert "The run fails: 2 warnings under --mcp-strict" in strict.output
    assert "The run fails" in (folder / "out/report.md").read_text(encoding="utf-8")
    assert set(strict.outcomes.values()) == {"warned"}


def test_a_baseline_excuses_known_failures_until_they_are_fixed(suite, broken, folder):
    baseline = "--mcp-baseline=known.yaml"
    assert suite(broken, *ONLY, baseline, "--mcp-update-baseline").status == 0
    known = suite(broken, *ONLY, baseline)
    assert known.status == 0
    assert "The run passes: nothing new fails" in known.output
    assert set(known.outcomes.values()) == {"failed"}
    with serve(speaks=BOTH) as url:
        fixed = suite(option_for(url), *ONLY, baseline)
    assert fixed.status == 1
    assert "known.yaml:" in fixed.output


def test_workers_give_the_same_results_as_one_process(suite, broken):
    arguments = (broken, "--mcp-server=reference", "--mcp-server=no-such-program", f"--mcp-revision={BOTH[0]}", *ONLY)

    def seen(run):
        results = sorted(
            (each["server"], each["id"], each["revision"], each["outcome"]) for each in run.report["results"]
        )
        return run.status, [server | {"usage": []} for server in run.report["servers"]], results

    assert seen(suite(*arguments, "-n", "2", own_process=True)) == seen(suite(*arguments))


def test_ini_keys_are_read_and_their_paths_start_at_the_ini_file(suite, folder):
    (folder / "pytest.ini").write_text("[pytest]\nmcp_revision = 2025-06-18\nmcp_report = out\n")
    (below := folder / "below").mkdir()
    suite("--mcp-server=reference", *ONLY, report=False, cwd=below)
    assert json.loads((folder / "out/report.json").read_bytes())["servers"][0]["revisions"] == ["2025-06-18"]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--mcp-revision=2025-11-26", "did you mean '2025-11-25'"),
        ("--mcp-host=vs-code", "did you mean 'vscode'"),
        ("--mcp-tier=3", "--mcp-tier cannot be '3'"),
        ("--mcp-reply-timeout=soon", "number of seconds"),
        ("--mcp-examples=0", "at least 1"),
        ("--mcp-call=none,add", "cannot go with"),
        ("--mcp-scenarios=absent.yaml", "absent.yaml: No such file"),
        ("--mcp-update-baseline", "needs --mcp-baseline"),
    ],
)
def test_a_bad_option_is_a_usage_error(suite, option, message):
    run = suite("--mcp-server=reference", option)
    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert message in run.output


def test_an_option_without_a_server_is_refused(suite):
    assert "--mcp-report needs --mcp-server" in suite().output


def test_without_our_options_nothing_of_the_suite_is_loaded(suite, folder):
    (folder / "test_mine.py").write_text(
        "import sys\n"
        "def test_modules():\n"
        "    ours = {name.split('.')[-1] for name in sys.modules if name.startswith('mcp_conformance')}\n"
        "    assert ours <= {'mcp_conformance', 'plugin', 'options', 'internals'}\n"
        "def test_fixture(conformance_client): pass\n"
    )
    assert "1 passed, 1 skipped" in suite(report=False, own_process=True).output


def test_beside_another_plugin_with_our_option_ours_has_a_spare_name(suite, folder, broken):
    (folder / "conftest.py").write_text("def pytest_addoption(parser): parser.addoption('--mcp-server')")
    (folder / "test_mine.py").write_text("def test_mine(): pass")
    assert "1 passed" in suite("--mcp-server=theirs", report=False).output
    run = suite(broken.replace("--mcp-", "--conformance-"), *ONLY)
    assert run.results(CHECK)[0]["reproduce"].startswith("pytest --conformance-server=")


def test_a_named_host_makes_its_limits_binding(suite):
    run = suite(
        "--mcp-server=reference", "--mcp-host=claude", "--mcp-revision=2026-07-28", "--mcp-tier=1", "-k", "hosts/"
    )
    assert run.status == 1
    assert "json_schema_2020_12_tool" in run.results("hosts/claude")[0]["message"]


def test_a_tier_run_exits_by_its_score(suite):
    whole = suite("--mcp-server=reference", "--mcp-tier=1")
    assert whole.status == 0, whole.output
    assert "server half of tier 1: 67 of 67" in whole.output
    with serve(speaks=BOTH[:1]) as new, serve(speaks=BOTH[1:]) as old:
        half = suite(option_for(new), "--mcp-tier=2")
        assert (half.status, half.report["conclusion"]) == (1, "The run fails: tier 2 is not met")
        assert suite(option_for(new), option_for(old), "--mcp-tier=1").status == 0
        one = suite(option_for(new), "--mcp-tier=1", f"--mcp-revision={BOTH[0]}")
        assert one.status == 0
        assert "In 2026-07-28 alone, meets the pass rate of tier 1: 37 of 37" in one.output


def test_a_tier_run_leaves_the_baseline_of_our_own_checks_alone(suite, folder):
    (folder / "known.yaml").write_text("format: 1\nknown: [{check: tool-schemas/valid, reason: old}]\n")
    with serve() as url:
        run = suite(option_for(url), "--mcp-tier=1", "--mcp-baseline=known.yaml")
    assert (run.status, run.outcomes["tool-schemas/valid", BOTH[0]]) == (0, "passed")


def test_the_command_explains_a_check_and_compares_reports(suite, broken, folder, capsys, monkeypatch):
    def command(*arguments):
        return cli.main(arguments), "".join(capsys.readouterr())

    monkeypatch.chdir(folder)
    assert "MUST" in command("explain", f"{CHECK}[2026-07-28]")[1]
    assert f"did you mean '{CHECK}'" in command("explain", "errors/unknwon-method")[1]
    assert f"Checked by {CHECK}" in command("list", "--revision=2025-03-26")[1]
    with serve(speaks=BOTH) as url:
        suite(option_for(url), *ONLY, "--mcp-report=good", report=False)
    suite(broken, *ONLY)
    assert (command("diff", "good", "out")[0], command("diff", "out", "good")[0]) == (1, 0)
    assert command("matrix", "good", "out/report.json")[0] == 0
    assert CHECK in (folder / "matrix.html").read_text(encoding="utf-8")


def test_a_timeout_plugin_is_told_to_leave_the_checks_alone(suite, folder):
    (folder / "conftest.py").write_text(
        "import pytest\n"
        "class Hooks:\n"
        "    @pytest.hookspec(firstresult=True)\n"
        "    def pytest_timeout_set_timer(self, item, settings): ...\n"
        "def pytest_addhooks(pluginmanager): pluginmanager.add_hookspecs(Hooks)\n"
        "def pytest_collection_finish(session):\n"
        "    print('handled:', session.config.hook.pytest_timeout_set_timer(item=session.items[0], settings=None))\n"
    )
    assert "handled: True" in suite("--mcp-server=reference", "-p", "no:timeout", *ONLY).output
