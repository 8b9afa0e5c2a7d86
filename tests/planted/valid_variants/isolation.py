import threading
import time

from tests.planted.faults.isolation import only_search, text
from tests.planted.harness import error, valid_variant

NEWEST = "2026-07-28"


@valid_variant(revision=NEWEST)
def tool_reports_the_previous_query_of_any_client(server):
    queries = ["none"]
    only_search(server, lambda call: queries.append(call.arguments["query"]) or text(f"Before: {queries[-2]}"))


@valid_variant(revision="2025-11-25")
def overlapping_calls_are_refused(server):
    only_search(server, lambda call: time.sleep(0.05) or text("Nothing."))
    turn = threading.Lock()

    @server.on_request("tools/call")
    def _(request):
        if not turn.acquire(blocking=False):
            return error(1001, "Busy")
        server.later(0.04, turn.release)
        return None


@valid_variant(revision="2025-11-25")
def calls_of_all_clients_take_turns(server):
    turn = threading.Lock()

    def run(call):
        with turn:
            time.sleep(0.03)
        return text(call.arguments["query"])

    only_search(server, run)
