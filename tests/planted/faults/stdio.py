import json
import sys

from tests.planted.harness import DROP, HANG, fault


def on_stdio(check):
    return fault(check, transport="stdio")


@on_stdio("stdio/only-messages")
def banner(server):
    server.on_start()(lambda: server.write(b"Starting up\n  version 1.0\n"))


@on_stdio("stdio/only-messages")
def json_log_during_a_call(server):
    server.on_request("tools/call")(lambda request: server.write(b'{"level":"info","msg":"called"}\n'))


@on_stdio("stdio/only-messages")
def farewell(server):
    server.on_eof()(lambda: server.write(b"Bye"))


@on_stdio("stdio/only-messages")
def progress_dots_before_a_message(server):
    server.on_request("prompts/get")(lambda request: server.write(b"..."))


@on_stdio("stdio/only-messages")
def length_headers(server):
    server.on_bytes()(lambda data: b"Content-Length: %d\r\n\r\n%s" % (len(data), data))


@on_stdio("stdio/one-per-line")
def indented_json(server):
    server.on_bytes()(lambda data: json.dumps(json.loads(data), indent=2).encode() + b"\n")


@on_stdio("stdio/one-per-line")
def no_newline_after_one_reply(server):
    server.add_tool("planted")
    server.on_bytes()(lambda data: data.rstrip() if b'"Planted."' in data else data)


@on_stdio("stdio/exits-on-eof")
def outlives_stdin(server):
    server.on_eof()(lambda: HANG)


@on_stdio("stdio/stderr-utf-8")
def latin_1_on_stderr(server):
    @server.on_eof()
    def _():
        sys.stderr.buffer.write(b"Termin\xe9\n")


@on_stdio("stdio/reads-lines")
def long_lines_are_cut(server):
    server.on_line()(lambda line: line[:65_536])


@on_stdio("stdio/reads-lines")
def splits_at_any_line_separator(server):
    server.on_line()(lambda line: line.decode(errors="replace").splitlines()[0].encode())


@on_stdio("stdio/reads-lines")
def reads_one_line_of_a_write(server):
    server.on_line()(lambda line: DROP if b'"line-2"' in line else line)


@on_stdio("stdio/reads-lines")
def each_read_is_decoded_by_itself(server):
    @server.on_line()
    def _(line):
        reads = [line[start : start + 65_536] for start in range(0, len(line), 65_536)]
        return "".join(read.decode(errors="replace") for read in reads).encode()
