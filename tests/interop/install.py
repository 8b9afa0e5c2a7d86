"""Installs the packages of servers.yaml, each into its own folder under $MCP_INTEROP_DIR.

python -m tests.interop.install [SERVER_OR_PACKAGE ...]
"""

import argparse
import hashlib
import shutil
import subprocess
import sys

from tests.interop import catalog


def install(package):
    """Runs the package's steps, unless neither they nor our sources have changed since they last succeeded."""
    folder, sources = catalog.folder_of(package), catalog.SOURCES / package
    steps = catalog.PACKAGES[package]["install"]
    commands = [catalog.expand(step, dir=folder, python=sys.executable) for step in steps]
    contents = [path.read_bytes() for path in sorted(sources.rglob("*")) if path.is_file()]
    fingerprint = hashlib.sha256(repr([steps, contents]).encode()).hexdigest()
    stamp = folder / catalog.STAMP
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    catalog.check_node(package)
    folder.mkdir(parents=True, exist_ok=True)
    stamp.unlink(missing_ok=True)
    if sources.exists():
        shutil.copytree(sources, folder, dirs_exist_ok=True)
    for command in commands:
        subprocess.run(command, cwd=folder, check=True)
    stamp.write_text(fingerprint)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", help="servers or packages; all by default")
    known = {name: name for name in catalog.PACKAGES}
    known |= {name: server["package"] for name, server in catalog.SERVERS.items()}
    names = parser.parse_args().names or catalog.PACKAGES
    if unknown := [name for name in names if name not in known]:
        parser.error(f"no such server or package: {', '.join(unknown)}. Choose from {', '.join(sorted(known))}")
    failed = []
    for package in dict.fromkeys(known[name] for name in names):
        try:
            install(package)
            print(f"{package}: ready in {catalog.folder_of(package)}", flush=True)
        except (catalog.SetupError, OSError, subprocess.CalledProcessError) as error:
            print(f"{package}: {error}", file=sys.stderr)
            failed.append(package)
    if failed:
        sys.exit(f"Not installed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
