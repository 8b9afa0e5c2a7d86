soak.idle-client:
  says: A request after a long pause is served, or gets status 404 if its session has expired.
  fix: Do not exit when idle, reconnect to backends whose connections have gone stale, and answer an expired session with 404.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/lifecycle#operation
    2026-07-28..: ADVICE basic/transports

soak.idle-cpu:
  says: A process that has no request to serve uses little CPU. A host starts one for each window or session.
  fix: Block on input instead of polling it, and lengthen the interval of timers and file watchers.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/transports#stdio
    2026-07-28..: ADVICE basic/transports/stdio
  transports: [stdio]

soak.idle-stream:
  says: An idle stream carries a keep-alive, since proxies and clients close a silent one.
  fix: Send the headers at once, write an SSE comment line every 15 to 30 seconds, and exempt streams from the HTTP server's own timeouts.
  binds:
    2024-11-05..2025-11-25: ADVICE https://html.spec.whatwg.org/multipage/server-sent-events.html#authoring-notes
    2026-07-28..: ADVICE basic/transports/streamable-http#receiving-messages
  transports: [http, sse]

soak.stream-reopens:
  says: A session can open a new GET stream after its last one was dropped.
  fix: Release a stream when its connection closes, or let a new GET replace it.
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#listening-for-messages-from-the-server
  transports: [http]

soak.abandoned-calls:
  says: A request that its client has abandoned gives back what it held.
  fix: Release locks, pool connections and worker slots in a finally block, which also runs on cancellation.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/utilities/cancellation#behavior-requirements
    2026-07-28..: ADVICE basic/patterns/cancellation

soak.abandoned-streams:
  says: A stream whose client has gone gives back its worker and its socket.
  fix: End a stream when its connection closes or a keep-alive cannot be written, and hold no worker thread for it.
  binds:
    2024-11-05: ADVICE basic/lifecycle#shutdown
    2025-03-26..2025-11-25: ADVICE basic/transports#listening-for-messages-from-the-server
  transports: [http, sse]

soak.unanswered-roots:
  says: A request that can do without roots does not wait long for them. Some clients declare roots and never answer.
  fix: Ask for roots in the background or with a timeout of a few seconds, and hold no lock meanwhile.
  binds:
    2024-11-05..2025-11-25: ADVICE client/roots#implementation-guidelines

soak.call-memory:
  says: Memory does not grow with each request.
  fix: Drop what a request created when it ends or is cancelled, such as listeners, timers and a per-request server instance.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/lifecycle#operation
    2026-07-28..: ADVICE basic/transports

soak.session-memory:
  says: A session is freed when it ends, and a costly one expires. Clients often leave without DELETE.
  fix: Free a session on DELETE and after some idle time, and share large objects between sessions.
  binds:
    2024-11-05: ADVICE basic/lifecycle#shutdown
    2025-03-26..2025-11-25: ADVICE basic/transports#session-management
  transports: [http, sse]

soak.second-process:
  says: A call that works in one process of the server also works in a second. A host starts one for each window or session.
  fix: Let the backend accept several connections, and hold a lock only for the length of a call.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/transports#stdio
    2026-07-28..: ADVICE basic/transports/stdio
  transports: [stdio]

soak.slow-call:
  says: Other clients are served while a slow call runs.
  fix: Run handlers outside the loop that reads requests, and move blocking work to a thread.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/transports
    2026-07-28..: ADVICE basic/transports/streamable-http
  transports: [http, sse]

soak.session-descriptors:
  says: The files and sockets of a session are closed when it ends.
  fix: Close a session's backend connections and child processes with it, or share one pool between sessions.
  binds:
    2024-11-05: ADVICE basic/lifecycle#shutdown
    2025-03-26..2025-11-25: ADVICE basic/transports#session-management
  transports: [http, sse]
