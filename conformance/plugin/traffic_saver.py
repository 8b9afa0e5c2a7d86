"""--mcp-save-traffic: writes the traffic of a run to a recording."""

from collections.abc import Callable, Iterable
from pathlib import Path

import pytest

from mcp_conformance.errors import InputError
from mcp_conformance.plugin.reporter import writes_reports
from mcp_conformance.targets.secrets import printable
from mcp_conformance.targets.target import Target
from mcp_conformance.transports.relay.writer import write
from mcp_conformance.wire import storage
from mcp_conformance.wire.recording import Recording
from mcp_conformance.wire.records import Opened


class TrafficSaver:
    """Each xdist worker appends what it sent and received."""

    def __init__(
        self, config: pytest.Config, path: Path, recordings: Callable[[], Iterable[tuple[Target, Recording]]]
    ) -> None:
        self._path, self._recordings, self._problem = path, recordings, ""
        if writes_reports(config):
            _start_file(path)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        try:
            for target, recording in self._recordings():
                with storage.open_to_append(self._path) as file:
                    write(list(recording.records), target, file, "server" if target.role == "client" else "client")
        except OSError as error:
            self._problem = f"{self._path}: cannot be written: {error.strerror}"
            session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        saved = f"Traffic: {self._path} (credentials are masked, but it holds private data: all arguments and results)"
        terminalreporter.write_line(printable(self._problem or saved), red=bool(self._problem))


def _start_file(path: Path) -> None:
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
