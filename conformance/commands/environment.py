"""Gives servers the environment that the user has."""

import os
import sys
from pathlib import Path


def undo_uvx_path() -> None:
    """uvx puts the suite's environment first on PATH, so `python server.py` would run without the server's packages.
    `uv run` does the same for the user's project, but also sets VIRTUAL_ENV to it."""
    first, _, rest = os.environ.get("PATH", "").partition(os.pathsep)
    if "UV" in os.environ and Path(first).parent == Path(sys.prefix) != Path(os.environ.get("VIRTUAL_ENV", "")):
        os.environ["PATH"] = rest
