"""Inside the namespace: records a real host with a server. Takes the host's folder, an era, a file and the server."""

import json
import shlex
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

from tests.recorder.relaying import proxy, recording_command


def python_commands(folder, era, server):
    mode = {"handshake": "legacy", "probing": "auto", "stateless": "2026-07-28"}[era]
    return [[f"{folder}/bin/python", Path(__file__).with_name("python_host.py"), mode, *server]]


def inspector_commands(folder, era, server):
    """Each method is a process of its own, as when a host restarts."""
    entry = {"command": server[0], "args": server[1:]}
    if len(server) == 1:
        entry = {"type": "sse" if server[0].endswith("/sse") else "http", "url": server[0]}
    config = Path.home() / "mcp.json"
    config.write_text(json.dumps({"mcpServers": {"recorded": entry}}))
    mode = {"handshake": "legacy", "probing": "auto", "stateless": "modern"}[era]
    start = [f"{folder}/node_modules/.bin/mcp-inspector", "--cli", "--config", config, "--server", "recorded"]
    tool = ["echo", "--tool-arg", "message=hi"] if "everything" in Path(sys.argv[3]).name else ["test_simple_text"]
    uses = [["tools/call", "--tool-name", *tool], ["resources/list"]]
    return [[*start, "--protocol-era", mode, "--method", *use] for use in uses]


def planted(command, stream, edit):
    """The command, with a sed script that edits the lines of its stdin or its stdout."""
    parts = [shlex.join(command), f"sed -u {shlex.quote(edit)}"]
    return ["sh", "-c", " | ".join(parts if stream == "stdout" else reversed(parts))] if edit else command


def main(folder, era, file, target, server_fault="", client_fault=""):
    commands = inspector_commands if Path(folder).name == "inspector" else python_commands
    is_url = target.startswith("http://")
    on_stdio = recording_command(file, planted(shlex.split(target), "stdout", server_fault))
    on_stdio = planted(on_stdio, "stdin", client_fault)
    with proxy(file, target) if is_url else nullcontext() as url:
        for command in commands(folder, era, [url] if is_url else on_stdio):
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, timeout=120)


if __name__ == "__main__":
    main(*sys.argv[1:])
