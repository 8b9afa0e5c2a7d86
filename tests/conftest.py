import gc
import io
import json
import shlex
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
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
def python():
    """This interpreter, as a word of a command line."""
    return shlex.quote(sys.executable)


@pytest.fixture
def suite(folder, monkeypatch):
    """Runs pytest, with a report in `out` unless `report=False`. It runs in this process, which saves half a second
    of imports, unless it is given `own_process=True` or a keyword of `subprocess.run`."""
    # With TOX_ENV_DIR, all runs would share one pytest cache.
    for name in ("PYTEST_XDIST_WORKER", "PYTEST_XDIST_WORKER_COUNT", "PYTEST_ADDOPTS", "TOX_ENV_DIR"):
        monkeypatch.delenv(name, raising=False)

    def run(*arguments, report=True, cwd=folder, own_process=False, **keywords):
        arguments = [*arguments, *["--mcp-report=out"] * report]
        if own_process or keywords:
            command = [sys.executable, "-m", "pytest", *arguments]
            done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=240, **keywords)
            status, output = done.returncode, done.stdout + done.stderr
        else:
            status, output = _run_in_this_process(arguments, cwd)
        assert "Traceback (most recent call last)" not in output
        assert "INTERNALERROR" not in output
        return Finished(status, output, cwd)

    return run


def _run_in_this_process(arguments, folder):
    output, path, loaded = io.StringIO(), sys.path[:], set(sys.modules)
    with chdir(folder), redirect_stdout(output), redirect_stderr(output):
        status = pytest.main(arguments)
    gc.unfreeze()
    sys.path[:] = path
    for name in sys.modules.keys() - loaded:  # another test may have a file of the same name
        if Path(getattr(sys.modules[name], "__file__", None) or "/").is_relative_to(folder):
            del sys.modules[name]
    return int(status), output.getvalue()
