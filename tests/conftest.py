import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest


@dataclass
class Finished:
    """A run of the suite, as its user sees it."""

    status: int
    output: str
    folder: Path

    @property
    def report(self):
        return json.loads((self.folder / "out" / "report.json").read_bytes())

    @property
    def outcomes(self):
        return {(each["id"], each["revision"]): each["outcome"] for each in self.report["results"]}

    def results(self, check):
        return [each for each in self.report["results"] if each["id"] == check]

    @property
    def everything_written(self):
        files = [*self.folder.glob("out/*"), *self.folder.glob("*.xml")]
        return self.output + "".join(file.read_text(encoding="utf-8") for file in files)


@pytest.fixture
def folder(tmp_path):
    """Where the user stands."""
    return tmp_path


@pytest.fixture
def suite(folder, monkeypatch):
    """Runs pytest as a process of its own, with a report in `out` unless `report=False`."""
    # With TOX_ENV_DIR, all runs would share one pytest cache.
    for name in ("PYTEST_XDIST_WORKER", "PYTEST_XDIST_WORKER_COUNT", "PYTEST_ADDOPTS", "TOX_ENV_DIR"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, report=True, cwd=folder, **keywords):
        command = [sys.executable, "-m", "pytest", *arguments, *["--mcp-report=out"] * report]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=240, **keywords)
        output = done.stdout + done.stderr
        assert "Traceback" not in output
        assert "INTERNALERROR" not in output
        return Finished(done.returncode, output, cwd)

    return run
