"""`mcp-conformance init`: writes a starting scenario file. It reads lists or a recording, and calls no tool."""

import argparse
import os
import shlex
from collections.abc import Callable
from functools import partial
from pathlib import Path

import anyio

from mcp_conformance.commands.environment import undo_uvx_path
from mcp_conformance.commands.init.drafts import Drafts
from mcp_conformance.commands.init.layout import scenario_file
from mcp_conformance.errors import InputError
from mcp_conformance.reports.text import plural, printable
from mcp_conformance.run.server_run import ServerRun
from mcp_conformance.settings import Settings
from mcp_conformance.targets import processes
from mcp_conformance.targets.resolve import targets
from mcp_conformance.targets.secrets import Mask
from mcp_conformance.targets.target import Target
from mcp_conformance.wire import recorded
from mcp_conformance.wire.recording import Recording


def init(options: argparse.Namespace) -> str:
    output: Path = options.output.expanduser()
    if os.path.lexists(output):
        raise InputError(f"{output} exists, and is left as it is; name another file with -o")
    undo_uvx_path()
    servers = targets(
        servers=options.mcp_server,
        config=options.mcp_config and Path.cwd() / options.mcp_config.expanduser(),
        select=options.mcp_select,
        launches=[command.strip() for command in options.mcp_launch],
        replicas=[],
        headers=options.mcp_header,
        folder=Path.cwd(),
    )
    if not servers and not options.mcp_traffic:
        raise InputError("name a server, as in --mcp-server=COMMAND, or a recording with --mcp-traffic=FILE")
    mask = Mask(servers)
    drafts = Drafts(mask)
    if options.mcp_traffic:
        for recording in _relayed(options.mcp_traffic.expanduser()):
            drafts.read(recording, with_calls=True)
    settings = Settings(
        calls=("none",),
        start_timeout=options.mcp_start_timeout or Settings.start_timeout,
        reply_timeout=options.mcp_reply_timeout or Settings.reply_timeout,
    )
    for target in servers:
        drafts.read(_listed(target, settings, mask), with_calls=False)
    tools, scenarios = drafts.tools(), drafts.scenarios()
    _create(output, scenario_file(tools, scenarios), private=bool(options.mcp_traffic))
    counts = [
        f"{plural(len(entries), noun)}, {sum(bool(entry.off) for entry in entries):,} of them switched off"
        for noun, entries in (("tool", tools), ("scenario", scenarios))
        if entries
    ]
    lines = [f"Wrote {output}: {'; '.join(counts) or 'no tools were listed'}."]
    lines += ["It holds the recorded arguments: read it before you commit it."] if options.mcp_traffic else []
    return printable("\n".join([*lines, f"Edit it, and add --mcp-scenarios={shlex.quote(str(output))} to a run."]))


def _relayed(path: Path) -> list[Recording]:
    found = recorded.read(path)
    if found and all(each.suite for each in found):
        raise InputError(f"{path} is a saved run, whose calls the suite made up; record a host, or name the server")
    if not any(each.recording.revisions for each in found):
        raise InputError(f"{path} holds no MCP messages")
    return [each.recording for each in found if not each.suite]


def _listed(target: Target, settings: Settings, clean: Callable[[str], str]) -> Recording:
    async def read_lists() -> tuple[Recording, str]:
        async with ServerRun.open(target, settings, clean) as run:
            failure = run.failure
            listings = [context.profile.listings.get("tools/list") for context in run.contexts.values()]
            pages = [listing.pages[-1] for listing in listings if listing]
            if pages and not failure and all(page.result is None for page in pages):
                failure = f"tools/list got {pages[0].outcome} {pages[0].error_text}"
            await run.endpoint.close_channels()
        return run.endpoint.recording, run.clean(failure)

    try:
        recording, failure = anyio.run(read_lists)
    finally:
        processes.kill_all()
    if failure:
        raise InputError(f"{target.name}: {failure}")
    return recording


def _create(path: Path, text: str, *, private: bool) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "x", encoding="utf-8", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}") from None
