"""A wheel, and an install from a git URL, both work outside the checkout."""

import json
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_copy_judges_the_reference_server(tmp_path, kind):
    source = f"git+{ROOT.as_uri()}"
    if kind == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", source, cwd=tmp_path)
        [source] = tmp_path.glob("*.whl")
    venv.create(tmp_path / "env", with_pip=True)
    programs = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    run(programs / "pip", "install", source, cwd=tmp_path)
    # Folders of the user's with the same names as ours must not get in the way.
    for name in ("reports", "scenarios", "conformance"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise ImportError")
    run(programs / "python", "-m", "pytest", "--mcp-server=reference", "--mcp-strict", "--mcp-report=out", cwd=tmp_path)
    run(programs / "mcp-conformance", "explain", "errors/unknown-method", cwd=tmp_path)
    results = json.loads((tmp_path / "out/report.json").read_bytes())["results"]
    assert sum(result["outcome"] == "passed" for result in results) > 140
