import time

from tests.planted.faults.soak import HEADER, SESSIONS, SOAK, only_tool, text
from tests.planted.harness import Response, valid_variant


@valid_variant(revision=SESSIONS, launched=True, settings=SOAK)
def cache_fills_once_and_idle_sessions_expire(server):
    cache, last_seen = [], {}
    server.keep_alive_seconds = 0.3
    only_tool(server, lambda call: (len(cache) < 60 and cache.append(b"x" * 200_000)) or text("Done."))

    @server.on_http_request()
    def _(http):
        now, session = time.monotonic(), http.headers.get(HEADER)
        if session and now - last_seen.setdefault(session, now) > 0.9:
            return Response(404)
        last_seen[session] = now
        return None
