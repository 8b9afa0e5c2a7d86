"""Runs the recorder as its users do, and judges what it wrote."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import anyio

from mcp_conformance.run import traffic_run
from mcp_conformance.settings import Settings

COMMAND = [str(Path(sys.executable).with_name("mcp-conformance"))]


def recording_command(file, server):
    return [*COMMAND, "record", "-o", str(file), "--", *server]


@contextmanager
def proxy(file, url, **popen_options):
    """Yields the URL to give to a host. The file is complete afterwards."""
    command = [*COMMAND, "record", "-o", str(file), "--port", "0", url]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **popen_options) as process:
        try:
            yield next(found[0] for line in process.stderr if (found := re.search(r"http://127\S+", line)))
        finally:
            process.terminate()
            said = process.stderr.read()
    assert process.returncode == 0, said
    assert "Traceback" not in said


def judge_recording(file, **settings):
    """The results and the report's entries, without pytest."""

    async def judge_all():
        results, entries = [], []
        for planned in traffic_run.planned({file: file.name}, Settings(**settings), str):
            async with planned.open() as run:
                jobs = [(check, revision) for revision in run.revisions for check in planned.checks]
                jobs = [(planned.setup, "")] * bool(run.failure) + jobs
                await run.start(jobs, [])
                results += [(await run.result(*job))[0] for job in jobs]
                entries.append(await run.server())
        return results, entries

    return anyio.run(judge_all)
