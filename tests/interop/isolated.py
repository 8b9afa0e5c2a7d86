"""Runs the suite, or any command, against one server of servers.yaml, with no network but loopback. Linux only.

python -m tests.interop.isolated SERVER TRANSPORT [PYTEST_OPTION ...]
python -m tests.interop.isolated SERVER TRANSPORT --run 'COMMAND'

In COMMAND, {target} is what --mcp-server would get, {url} is the server's URL (not on stdio), {python} is this
interpreter and {official} is the official suite. It runs in a scratch folder, so give absolute paths.
"""

import argparse
import json
import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from tests.interop import catalog, supervisor
from tests.interop.catalog import SetupError

PORT = 8000  # each run has its own network, so it is always free
URLS = {"http": f"http://127.0.0.1:{PORT}/mcp", "sse": f"http://127.0.0.1:{PORT}/sse"}


def run(name, transport, options=(), *, command=None, output=None):
    """The exit code of pytest, or of the command line `command`. Either gets `options`, and prints to `output`."""
    server = find_server(name, transport)
    with tempfile.TemporaryDirectory(prefix="mcp-interop-") as home:
        launch = launch_command(server, transport, home)
        target = URLS.get(transport) or shlex.join(launch)
        words = custom_command(command, transport, target) if command else pytest_command(server, transport, target)
        scratch = Path(tempfile.mkdtemp(prefix="mcp-interop-output-"))
        plan = {"command": [*words, *options], "server": launch if transport in URLS else None, "port": PORT}
        try:
            with supervisor.process_group(
                [*unshare_command(), sys.executable, supervisor.__file__, json.dumps(plan)],
                grace=3 * supervisor.GRACE_SECONDS,  # it has two groups of its own to end
                cwd=scratch,
                env={"PATH": os.environ["PATH"], "HOME": home},
                stdout=output,
                stderr=output,
            ) as process:
                return process.wait()
        finally:
            if any(scratch.glob("[!.]*")):
                print(f"The run left files in {scratch}", file=sys.stderr)
            else:
                shutil.rmtree(scratch)


def find_server(name, transport):
    if name not in catalog.SERVERS:
        raise SetupError(f"no server is called {name}; choose from {', '.join(catalog.SERVERS)}")
    server = catalog.SERVERS[name]
    if transport not in server["commands"]:
        raise SetupError(f"{name} does not offer {transport}; choose from {', '.join(server['commands'])}")
    return server


def installed_folder(package):
    folder = catalog.folder_of(package)
    if not (folder / catalog.STAMP).exists():
        raise SetupError(f"{folder} is not installed; run: python -m tests.interop.install {package}")
    catalog.check_node(package)
    return folder


def launch_command(server, transport, home):
    variables = [f"{name}={value}" for name, value in server.get("env", {}).items()]
    line = f"env {shlex.join(variables)} " if variables else ""
    line += server["commands"][transport]
    return catalog.expand(line, dir=installed_folder(server["package"]), port=PORT, home=home)


def pytest_command(server, transport, target):
    headers = server.get("headers", []) if transport in URLS else []
    options = [*server.get("options", []), *(f"--mcp-header={header}" for header in headers)]
    return [sys.executable, "-m", "pytest", f"--mcp-server={target}", *options]


def custom_command(line, transport, target):
    values = {"python": sys.executable, "target": target}
    if "{url}" in line:
        if transport not in URLS:
            raise SetupError("a stdio server has no {url}; {target} is its command line")
        values["url"] = target
    if "{official}" in line:
        values["official"] = installed_folder("official") / "node_modules" / ".bin" / "conformance"
    return catalog.expand(line, **values)


def unshare_command():
    if missing := [tool for tool in ("unshare", "ip") if not shutil.which(tool)]:
        raise SetupError(f"isolation needs Linux with util-linux and iproute2; not on PATH: {', '.join(missing)}")
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    # A process namespace ends with its first process, and takes along servers that left their group or outlived a
    # killed supervisor. The shell is that process, because it also collects orphans.
    own_processes = ["--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c", '"$@"; exit $?', "sh"]
    return ["unshare", "--net", *as_root, *own_processes]


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    parser.add_argument("server", help=", ".join(catalog.SERVERS))
    parser.add_argument("transport", choices=["stdio", *URLS])
    parser.add_argument("--run", metavar="COMMAND", help="run this in place of pytest")
    arguments, options = parser.parse_known_args()
    supervisor.exit_on_signals()
    try:
        return run(arguments.server, arguments.transport, options, command=arguments.run)
    except SetupError as error:
        print(error, file=sys.stderr)
        return supervisor.SETUP_FAILED


if __name__ == "__main__":
    sys.exit(main())
