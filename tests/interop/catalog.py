"""What servers.yaml says, and where its packages are installed."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from mcp_conformance import yamlfile

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
SOURCES = HERE / "servers"
STAMP = ".installed"

_CATALOG = yamlfile.load(HERE / "servers.yaml")
PACKAGES = _CATALOG["packages"]
SERVERS = _CATALOG["servers"]


class SetupError(Exception):
    """A server cannot be installed or started."""


def install_root():
    return Path(os.environ.get("MCP_INTEROP_DIR") or PROJECT / ".tox" / "interop-servers").resolve()


def folder_of(package):
    return install_root() / package


def fill(text, **values):
    """Replaces each {name}. Other braces stay, so a command can hold JSON."""
    for name, value in values.items():
        text = text.replace(f"{{{name}}}", str(value))
    return text


def expand(command_line, **values):
    """The words of a command line. It is split first, so a path with a space stays one word."""
    return [fill(word, **values) for word in shlex.split(command_line)]


def check_node(package):
    needed = PACKAGES[package].get("node")
    if not needed:
        return
    node = shutil.which("node")
    if not node:
        raise SetupError(f"{package} needs Node.js {needed} or later, and there is no `node` on PATH")
    version = subprocess.check_output([node, "-p", "process.versions.node"], text=True).strip()
    if int(version.split(".")[0]) < needed:
        raise SetupError(f"{package} needs Node.js {needed} or later, but {node} is {version}; put a newer one on PATH")
