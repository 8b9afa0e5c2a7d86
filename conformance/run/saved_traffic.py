"""--mcp-save-traffic: writes the traffic of a run to a recording."""

from pathlib import Path

from mcp_conformance.errors import InputError
from mcp_conformance.run.base import Run
from mcp_conformance.transports.relay.writer import write
from mcp_conformance.wire import storage
from mcp_conformance.wire.records import Opened, Party


def append(path: Path, run: Run) -> None:
    """Each xdist worker appends its own runs."""
    own_party: Party = "server" if run.target.role == "client" else "client"
    try:
        with storage.open_to_append(path) as file:
            write(list(run.recording.records), run.target, file, own_party)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None


def start_file(path: Path) -> None:
    """Replaces an earlier saved run, which can be made again, and nothing else."""
    if path.is_file() and path.stat().st_size and not _is_saved_run(path):
        raise InputError(f"--mcp-save-traffic: {path} exists and is not a saved run; name another file")
    try:
        if path.is_file():
            path.write_bytes(b"")
        storage.open_to_append(path).close()
    except OSError as error:
        raise InputError(f"--mcp-save-traffic: {path}: cannot be written: {error.strerror}") from None


def _is_saved_run(path: Path) -> bool:
    try:
        return all(record.suite for record in storage.load(path) if isinstance(record, Opened))
    except InputError:
        return False
