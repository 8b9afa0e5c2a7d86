"""The `mcp-conformance` command. Each subcommand imports what it needs, since a host waits for `record` to start."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from mcp_conformance import __version__
from mcp_conformance.errors import InputError
from mcp_conformance.reports.text import printable
from mcp_conformance.spec.revisions import REVISIONS


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    if arguments[:1] == ["run"]:  # its arguments are pytest's, which argparse cannot pass through
        from mcp_conformance.commands.run import run

        return run(arguments[1:])
    options = _parser().parse_args(arguments)
    try:
        text, status = options.run(options)
    except InputError as error:
        print(f"mcp-conformance: {printable(str(error))}", file=sys.stderr)
        return 2
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), end="\n" if text else "", flush=True)
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return int(status)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("mcp-conformance", epilog="Example: mcp-conformance run --mcp-server=TARGET")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser("run", help="judge a server, with pytest's arguments but without the folder's pytest set-up")

    init = commands.add_parser("init", help="write a starting scenario file, from a server's tools or a recording")
    init.add_argument("-o", "--output", type=Path, default=Path("mcp-scenarios.yaml"), metavar="FILE")
    init.add_argument("--mcp-traffic", type=Path, metavar="FILE", help="take the calls of this recording")
    like_a_run = init.add_argument_group("the servers, named as for a run")
    like_a_run.add_argument("--mcp-config", type=Path, metavar="FILE")
    for name, metavar in {"server": "TARGET", "select": "NAME", "launch": "COMMAND", "header": "'NAME: VALUE'"}.items():
        like_a_run.add_argument(f"--mcp-{name}", action="append", default=[], metavar=metavar)
    for name in ("start-timeout", "reply-timeout"):
        like_a_run.add_argument(f"--mcp-{name}", type=seconds, metavar="SECONDS")
    init.set_defaults(run=_init)

    record = commands.add_parser(
        "record",
        help="relay between a host and a server, and record what passes",
        usage="%(prog)s -o FILE -- COMMAND ...\n       %(prog)s -o FILE --port N URL",
    )
    record.add_argument("-o", "--output", type=Path, required=True, metavar="FILE", help="a recording is added to")
    record.add_argument("--port", type=int, metavar="N", help="for an HTTP server: the loopback port to listen on")
    record.add_argument("server", nargs="*", metavar="SERVER", help="a command with its arguments, or a URL")
    record.set_defaults(run=_record)

    show = commands.add_parser("show", help="print a recording as a conversation")
    show.add_argument("file", type=Path, metavar="FILE")
    show.add_argument("--full", action="store_true", help="whole messages, and HTTP headers")
    show.set_defaults(run=_show)

    listing = commands.add_parser("list", help="the requirements, and the checks that claim each")
    listing.add_argument("--revision", choices=REVISIONS, help="only what binds in this revision")
    form = listing.add_mutually_exclusive_group()
    form.add_argument("--checks", action="store_true", help="list the checks instead")
    form.add_argument("--markdown", action="store_true", help="the coverage page of the docs")
    listing.set_defaults(run=_list)

    explain = commands.add_parser("explain", help="one requirement or check, with its clauses")
    explain.add_argument("id")
    explain.set_defaults(run=_explain)

    comparing = commands.add_parser("matrix", help="one page that compares saved reports")
    comparing.add_argument("reports", nargs="+", type=Path, metavar="REPORT", help="a report.json, or its folder")
    comparing.add_argument("-o", "--output", type=Path, default=Path("matrix.html"), help="default: matrix.html")
    comparing.set_defaults(run=_matrix)

    diff = commands.add_parser(
        "diff", help="what changed between two reports; exits 1 on a regression or a breaking change"
    )
    diff.add_argument("old", type=Path)
    diff.add_argument("new", type=Path)
    diff.set_defaults(run=_diff)
    return parser


def seconds(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise ValueError
    return float(text)


def _init(options: argparse.Namespace) -> tuple[str, int]:
    from mcp_conformance.commands.init import init

    return init(options), 0


def _record(options: argparse.Namespace) -> tuple[str, int]:
    from mcp_conformance.commands.record import record

    return "", record(options.output, options.port, options.server)


def _show(options: argparse.Namespace) -> tuple[str, int]:
    from mcp_conformance.commands.show import show

    return show(options.file, full=options.full), 0


def _list(options: argparse.Namespace) -> tuple[str, int]:
    from mcp_conformance.commands import index  # loads every check, which `matrix` and `diff` do not need

    if options.markdown:
        return index.coverage_page(), 0
    return (index.list_checks if options.checks else index.list_requirements)(options.revision), 0


def _explain(options: argparse.Namespace) -> tuple[str, int]:
    from mcp_conformance.commands import index

    return index.explain(options.id), 0


def _matrix(options: argparse.Namespace) -> tuple[str, int]:
    from mcp_conformance.reports import files, storage
    from mcp_conformance.reports.matrix import link_to_page, matrix

    links = [link_to_page(path, options.output) for path in options.reports]
    files.write_one(options.output, matrix([storage.load(path) for path in options.reports], links))
    return f"Wrote {options.output}", 0


def _diff(options: argparse.Namespace) -> tuple[str, int]:
    from mcp_conformance.reports import compare, storage

    lines, regressed = compare.diff(storage.load(options.old), storage.load(options.new))
    return "\n".join(lines), int(regressed)


if __name__ == "__main__":
    sys.exit(main())
