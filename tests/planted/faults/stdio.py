import json
import os
import sys
from functools import partial
from types import SimpleNamespace

from tests.planted.harness import DROP, HANG, fault


@fault("stdio/only-messages", transport="stdio", outcome="failed", names="Starting up")
def banner(server):
    server.on_start()(lambda: server.write(b"Starting up\n  version 1.0\n"))


@fault("stdio/only-messages", transport="stdio", outcome="failed", names="called")
def json_log_during_a_call(server):
    server.on_request("tools/call")(lambda request: server.write(b'{"level":"info","msg":"called"}\n'))


@fault("stdio/only-messages", transport="stdio", outcome="failed", names="Bye")
def farewell(server):
    server.on_eof()(lambda: server.write(b"Bye"))


@fault("stdio/only-messages", transport="stdio", outcome="failed", names="shares a line")
def progress_dots_before_a_message(server):
    server.on_request("prompts/get")(lambda request: server.write(b"..."))


@fault("stdio/only-messages", transport="stdio", outcome="failed", names="Content-Length")
def length_headers(server):
    server.on_bytes()(lambda data: b"Content-Length: %d\r\n\r\n%s" % (len(data), data))


@fault("stdio/one-per-line", transport="stdio", outcome="failed", names="spread over")
def indented_json(server):
    server.on_bytes()(lambda data: json.dumps(json.loads(data), indent=2).encode() + b"\n")


@fault("stdio/one-per-line", transport="stdio", outcome="failed", names=("no newline", "tools/call"))
def no_newline_after_one_reply(server):
    server.add_tool("planted")
    server.on_bytes()(lambda data: data.rstrip() if b'"Planted."' in data else data)


@fault("stdio/exits-on-eof", transport="stdio", outcome="warned", names="stdin closed")
def outlives_stdin(server):
    server.on_eof()(lambda: HANG)


@fault("stdio/stderr-utf-8", transport="stdio", outcome="warned", names="0xE9")
def latin_1_on_stderr(server):
    @server.on_eof()
    def _():
        sys.stderr.buffer.write(b"Termin\xe9\n")


@fault("stdio/reads-lines", transport="stdio", outcome="failed", names=("a line of 150 kB", "-32700"))
def long_lines_are_cut(server):
    server.on_line()(lambda line: line[:65_536])


@fault("stdio/reads-lines", transport="stdio", outcome="failed", names=("Unicode's line separators", "-32700"))
def splits_at_any_line_separator(server):
    lines = sys.stdin.buffer
    sys.stdin = SimpleNamespace(
        buffer=(part.encode() for line in lines for part in line.decode(errors="replace").splitlines())
    )


def reading_with(split):
    """Replaces the server's reader. `split` turns the chunks that the pipe delivers into lines."""
    sys.stdin = SimpleNamespace(buffer=split(iter(partial(os.read, 0, 1 << 20), b"")))


@fault("stdio/reads-lines", transport="stdio", outcome="failed", names="two lines in one write")
def reads_one_line_of_a_write(server):
    server.on_line()(lambda line: DROP if b'"line-2"' in line else line)


@fault("stdio/reads-lines", transport="stdio", outcome="failed", names=("a pause inside a line", "-32700"))
def each_read_is_taken_for_whole_lines(server):
    reading_with(lambda chunks: (line for chunk in chunks for line in chunk.split(b"\n")))


@fault("stdio/reads-lines", transport="stdio", outcome="failed", names="a pause inside a character")
def each_read_is_decoded_by_itself(server):
    def split(chunks):
        pending = ""
        for chunk in chunks:
            *lines, pending = (pending + chunk.decode(errors="replace")).split("\n")
            yield from map(str.encode, lines)

    reading_with(split)


@fault("stdio/reads-lines", transport="stdio", outcome="warned", names=("a line of 1.5 MB", "exited with status"))
def exits_on_a_line_over_a_megabyte(server):
    server.on_line()(lambda line: server.crash() if len(line) > 1 << 20 else line)


@fault("stdio/only-messages", transport="stdio", outcome="failed", names="--silent")
def started_with_npm(server):
    server.on_start()(lambda: server.write(b"\n> notes@1.0.0 start\n> node index.js\n\n"))
