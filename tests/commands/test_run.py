import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RUN = [sys.executable, "-c", "from mcp_conformance.cli import main; raise SystemExit(main())", "run"]
# The reference server, after it has noted its environment.
SERVER = """
import json, os, runpy
with open(f"environment-{os.getpid()}.json", "w") as file:
    json.dump({name: value for name, value in os.environ.items() if name.startswith("PYTEST_")}, file)
runpy.run_module("mcp_conformance.reference", run_name="__main__")
"""
SCENARIO = "scenarios:\n- id: wrong\n  steps:\n  - send: tools/list\n    expect: {result: {tools: []}}\n"
VARIABLES = {"PYTEST_ADDOPTS": "--no-such-option", "PYTEST_PLUGINS": "no_such_plugin"}


@pytest.fixture
def run(folder):
    """Runs a command in a folder whose pytest set-up is broken in every way."""
    (folder / "pytest.ini").write_text("[pytest]\naddopts = --cov\nmcp_tier = 7\n")
    (folder / "conftest.py").write_text("raise ImportError")
    (folder / "test_mine.py").write_text("def test_mine(): pass")
    installed = folder / "site" / "broken-1.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: broken\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[pytest11]\nbroken = no_such_plugin\n")
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    environment |= VARIABLES | {"PYTHONPATH": str(folder / "site")}
    return lambda *command: subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_folders_set_up_is_ignored_and_the_server_gets_the_users_environment(run, folder):
    (folder / "server.py").write_text(SERVER)
    (folder / "mine.yaml").write_text(SCENARIO)
    server = f"--mcp-server={shlex.quote(sys.executable)} server.py"
    done = run(*RUN, server, "--mcp-scenarios=mine.yaml", "--mcp-revision=2026-07-28", "-k", "user/wrong")
    assert done.returncode == 1, done.stdout + done.stderr
    assert "To reproduce: mcp-conformance run --mcp-server=" in done.stdout
    inherited = json.loads(next(folder.glob("environment-*.json")).read_text())
    assert {name: value for name, value in inherited.items() if name != "PYTEST_VERSION"} == VARIABLES
    assert not (folder / ".pytest_cache").exists()


def test_without_a_server_nothing_runs(run):
    done = run(*RUN)
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "--mcp-server" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("tool", ["uvx", "pipx"])
def test_one_command_from_a_git_url(run, folder, tool, tmp_path_factory):
    home = tmp_path_factory.mktemp(tool)
    start = {
        "uvx": ["uv", "tool", "run", f"--cache-dir={home}", f"--python={sys.executable}", "--from"],
        "pipx": ["pipx", "run", "--no-cache", "--spec"],
    }[tool]
    pytest.importorskip(start[0])
    # `python` must be the user's, and not that of the tool's environment.
    reference = shlex.join([sys.executable, "-m", "mcp_conformance.reference"])
    (home / "python").write_text(f"#!/bin/sh\ntouch started\nexec {reference}")
    (home / "python").chmod(0o755)
    variables = [f"PIPX_HOME={home}", f"PIPX_DEFAULT_PYTHON={sys.executable}", f"PATH={home}:{os.environ['PATH']}"]
    arguments = ["mcp-conformance", "run", "--mcp-server=python server.py", "--mcp-report=out"]
    done = run("env", *variables, sys.executable, "-m", *start, f"git+{ROOT.as_uri()}", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (folder / "started").exists()
    results = json.loads((folder / "out/report.json").read_bytes())["results"]
    assert sum(result["outcome"] == "passed" for result in results) > 140
