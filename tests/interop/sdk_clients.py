"""The conformance clients that the SDKs have for the official suite."""

import json
import os
import subprocess
import sys

from tests.interop import catalog, isolated, supervisor

COMMANDS = {
    "go": ("go-client", "{dir}/everything-client"),
    "python": ("python-fixture", "{dir}/bin/python {dir}/conformance/client.py"),
}


def command_of(name):
    package, command = COMMANDS[name]
    return catalog.fill(command, dir=isolated.installed_folder(package))


def official_suite():
    return str(isolated.installed_folder("official") / "node_modules" / ".bin" / "conformance")


def run_isolated(command, folder):
    """With no network but loopback, and with this project's tests importable. Returns the exit code."""
    plan = json.dumps({"command": command, "server": None, "port": None})
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "PYTHONPATH": str(catalog.PROJECT)}
    environment["MCP_INTEROP_DIR"] = str(catalog.install_root())
    words = [*isolated.unshare_command(), sys.executable, supervisor.__file__, plan]
    return subprocess.run(words, cwd=folder, env=environment, check=False).returncode
