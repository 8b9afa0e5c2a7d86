"""Runs the script of action.yml, with a Python that only records what it is asked."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mcp_conformance import yamlfile

ROOT = Path(__file__).parents[2]
ACTION = yamlfile.load(ROOT / "action.yml")
STEP = ACTION["runs"]["steps"][-1]
RECORDER = """
import json, os, pathlib, shutil, sys, time
with open("calls", "a") as calls:
    print(json.dumps(sys.argv[1:]), file=calls)
if sys.argv[2] == "venv":
    os.makedirs(sys.argv[3] + "/bin")
    shutil.copy(sys.argv[0], sys.argv[3] + "/bin/python")
if "--mcp-server=unusable" in sys.argv:
    sys.exit(4)
if "pytest" in sys.argv:
    pathlib.Path("mcp-report/report.md").write_text("New report")
    os.utime("mcp-report/report.md", (time.time() + 2,) * 2)  # old shells compare whole seconds
    sys.exit(1)
"""

pytestmark = pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs a POSIX bash")


@pytest.fixture
def run(tmp_path):
    python = tmp_path / "python"
    python.write_text(f"#!{sys.executable}{RECORDER}")
    python.chmod(0o755)
    (tmp_path / "mcp-report").mkdir()
    (tmp_path / "mcp-report/report.md").write_text("Old report")

    def run(**inputs):
        values = {
            f"${{{{ inputs.{name} }}}}": inputs.get(name, spec["default"]) for name, spec in ACTION["inputs"].items()
        }
        values["${{ steps.python.outputs.python-path }}"] = str(python)
        env = {name: values[expression] for name, expression in STEP["env"].items()}
        env |= {"PATH": os.environ["PATH"], "RUNNER_OS": "Linux", "RUNNER_TEMP": str(tmp_path)}
        env |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")}
        return subprocess.run(["bash", "-eo", "pipefail", "-c", STEP["run"]], cwd=tmp_path, env=env).returncode

    return run


def test_inputs_arrive_as_they_are_and_a_failure_still_gets_its_summary(run, tmp_path):
    server = "python 'my server.py' $(touch ran) `touch ran` *"
    assert "${{" not in STEP["run"]
    assert run(server=f"{server}\r\n\nreference\n", tier="2", launch="npm start", args="-k\nnot slow") == 1
    _, install, test = map(json.loads, (tmp_path / "calls").read_text().splitlines())
    assert install[-1] == str(ROOT)
    assert test[test.index("--mcp-report=mcp-report") + 1 :] == [
        f"--mcp-server={server}",
        "--mcp-server=reference",
        "--mcp-tier=2",
        "-k",
        "not slow",
        "--mcp-launch=npm start",
    ]
    assert not (tmp_path / "ran").exists()
    assert (tmp_path / "summary").read_text() == "New report"


def test_a_client_needs_no_server(run, tmp_path):
    assert run(client="node client.js {url}\n$(touch ran)") == 1
    test = json.loads((tmp_path / "calls").read_text().splitlines()[-1])
    assert test[-2:] == ["--mcp-client=node client.js {url}", "--mcp-client=$(touch ran)"]
    assert not (tmp_path / "ran").exists()


def test_an_old_report_is_never_shown(run, tmp_path):
    assert run(server="unusable") == 4
    assert "wrote no report" in (tmp_path / "summary").read_text()


def test_no_server_is_an_error(run, tmp_path):
    assert run() == 4
    assert not (tmp_path / "calls").exists()
