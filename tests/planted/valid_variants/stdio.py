import json
import sys
import threading
import time

from tests.planted.harness import DROP, error, valid_variant

SESSION, STATELESS = "2025-11-25", "2026-07-28"


@valid_variant(transport="stdio", revision=STATELESS)
def writes_each_message_in_pieces(server):
    lock = threading.Lock()

    @server.on_bytes()
    def _(data):
        with lock:
            for piece in (data[:7], data[7:-1], data[-1:]):
                server.write(piece)
        return DROP


@valid_variant(transport="stdio", revision=SESSION)
def logs_json_rpc_and_colours_on_stderr(server):
    server.on_line()(lambda line: print("\x1b[31m✓", line[:200].decode(errors="replace"), file=sys.stderr))


@valid_variant(transport="stdio", revision=SESSION)
def refuses_a_large_request_under_its_id(server):
    server.on_request()(lambda request: error(-32600, "Too large") if len(str(request)) > 100_000 else None)


@valid_variant(transport="stdio", revision=STATELESS)
def answers_the_first_of_two_lines_last(server):
    @server.on_reply()
    def _(reply):
        if reply.get("id") == "line-1":
            server.later(0.1, lambda: server.write(json.dumps(reply).encode() + b"\n"))
            return DROP


@valid_variant(transport="stdio", revision=SESSION)
def takes_a_moment_to_exit(server):
    server.on_eof()(lambda: time.sleep(0.2))


@valid_variant(transport="stdio", revision=STATELESS)
def is_slow_to_shut_down_on_a_busy_machine(server):
    @server.on_eof()
    def _():
        for _ in range(40):
            start = time.process_time()
            while time.process_time() < start + 0.01:
                pass
            time.sleep(0.09)
