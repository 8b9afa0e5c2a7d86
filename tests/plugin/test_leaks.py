"""Secrets reach no saved file, whether or not a name gives them away."""

import shlex
import sys
from pathlib import Path

import pytest

SCENARIO = "scenarios:\n- id: wrong\n  steps:\n  - send: tools/list\n    expect: {result: {tools: []}}\n"
CRASH = "import html, sys; sys.exit(f'::error::bad {sys.argv[1:]}\\n##vso[x] {html.escape(sys.argv[2])}')"
NAMED = ["--config", '{"db": {"apiKey": "first&secret"}}', "--conn", "Server=db;Password=qzv7 secret;"]
UNNAMED = ["hunter2", "--account=plain-words-only"]


def test_a_secret_in_a_command_is_never_saved_and_the_terminal_keeps_the_rest(suite, folder):
    (folder / "crash.py").write_text(CRASH)
    (folder / "shop.py").write_text("import os, sys; os.execv(sys.executable, [sys.executable, '-m', sys.argv[1]])")
    (folder / "mine.yaml").write_text(SCENARIO)
    shop = shlex.join([sys.executable, "shop.py", "mcp_conformance.reference", *UNNAMED])
    crash = shlex.join([sys.executable, "crash.py", *NAMED, *UNNAMED])
    options = ["--mcp-scenarios=mine.yaml", "--mcp-revision=2026-07-28", "--junitxml=junit.xml"]
    run = suite(f"--mcp-server={shop}", "--mcp-server", crash, *options, "-k", "user/wrong")

    saved = run.everything_written.removeprefix(run.output)
    assert [word for word in ("hunter2", "plain-words") if word in saved] == []
    assert [word for word in ("first&", "qzv7 secret") if word in run.everything_written] == []
    assert "shop.py *** *** --account=***" in run.results("user/wrong")[0]["reproduce"]
    assert f"To reproduce: pytest --mcp-server={shlex.quote(shop)} " in run.output
    assert "error::bad" in run.output
    assert [line for line in run.output.splitlines() if line.lstrip().startswith("::") or "##vso[" in line] == []


ECHOING = """
import sys
from pathlib import Path
from tests.planted.on_stdio import PlantedServer, PlantedStdio

def plant(server):
    uri = f"db://{sys.argv[1]}/rows"
    server.add_resource(uri, {"contents": [{"uri": uri, "blob": "not base64!"}]})
    server.on_result("initialize")(lambda result: result | {"serverInfo": {"name": sys.argv[1], "version": "1"}})

PlantedStdio(PlantedServer(plant, ["2025-11-25"], Path("mistakes"))).serve()
"""


@pytest.fixture
def echoing(folder, python):
    (folder / "echo.py").write_text(f"import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})" + ECHOING)
    return f"--mcp-server={python} echo.py hunter2"


def test_an_argument_is_not_saved_as_the_servers_name_or_in_a_uri(suite, echoing):
    run = suite(echoing, "-k", "resources/", "--junitxml=junit.xml")
    assert "db://***/rows" in run.report["servers"][0]["listings"]["resource"]
    assert any("db://***/rows" in name for name in run.results("resources/blob")[0]["offenders"])
    assert "hunter2" not in run.everything_written.removeprefix(run.output)


def test_a_baseline_gets_no_argument_and_an_entry_that_has_one_still_counts(suite, folder, echoing):
    options, baseline = [echoing, "-k", "resources/", "--mcp-baseline=known.yaml"], folder / "known.yaml"
    suite(*options, "--mcp-update-baseline")
    hidden = baseline.read_text()
    assert "db://***/rows" in hidden
    assert "hunter2" not in hidden
    for text in (hidden, hidden.replace("***", "hunter2")):
        baseline.write_text(text)
        assert suite(*options).status == 0
        suite(*options, "--mcp-update-baseline")
        assert baseline.read_text() == text
