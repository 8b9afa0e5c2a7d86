client.stdio.only-messages:
  says: Nothing but protocol messages is written to the server's stdin.
  fix: Write no logs, headers or blank lines to it.
  transports: [stdio]
  binds:
    2024-11-05..2025-11-25: MUST basic/transports#stdio
    2026-07-28..: MUST basic/transports/stdio

client.stdio.one-per-line:
  says: Each message fills exactly one line, ended by a newline.
  fix: Write compact JSON and a newline, with no indentation or length header, and flush.
  transports: [stdio]
  binds:
    2024-11-05..2025-11-25: MUST basic/transports#stdio
    2026-07-28..: MUST basic/transports/stdio

client.stdio.reads-lines:
  says: The client finds messages by their newlines, however the pipe cuts or joins them.
  fix: Buffer stdout as bytes, and split it at each line feed.
  transports: [stdio]
  binds:
    2024-11-05..2025-11-25: MUST basic/transports#stdio
    2026-07-28..: MUST basic/transports/stdio#receiving-messages

client.stdio.crlf:
  says: The client accepts lines that end in CRLF, as servers on Windows write them.
  fix: Let the JSON parser skip the carriage return.
  transports: [stdio]
  binds:
    2024-11-05..2025-11-25: ADVICE basic/transports#stdio
    2026-07-28..: ADVICE basic/transports/stdio#receiving-messages

client.stdio.stderr:
  says: Output on the server's stderr is no error, however long it is.
  fix: Drain or inherit stderr, and do not act on it.
  transports: [stdio]
  binds:
    2024-11-05..2025-06-18: ADVICE basic/transports#stdio
    2025-11-25: SHOULD basic/transports#stdio
    2026-07-28..: SHOULD basic/transports/stdio

client.stdio.shutdown:
  says: The client closes the server's stdin, waits for it to exit, and ends it only if it does not.
  fix: Close stdin, wait a few seconds, then send SIGTERM, and last SIGKILL.
  transports: [stdio]
  binds:
    2024-11-05..2025-11-25: SHOULD basic/lifecycle#stdio
    2026-07-28..: SHOULD basic/transports/stdio#shutdown

client.stdio.restarts:
  says: The client restarts a server that exits unexpectedly.
  fix: Start the process again, and resend the lost request.
  transports: [stdio]
  binds:
    2026-07-28..: SHOULD basic/transports/stdio#unexpected-termination

client.stdio.supported:
  says: The client supports stdio, and takes credentials for it from the environment.
  unseen: It is about the client's documentation or configuration.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/transports

client.stdio.lifetime:
  says: A server process outlives a single task, thread or conversation.
  unseen: Each launch has one task.
  transports: [stdio]
  binds:
    2026-07-28..: SHOULD basic#statelessness
