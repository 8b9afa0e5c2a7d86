stdio.only-messages:
  says: Nothing but protocol messages appears on stdout, from start to exit.
  fix: Send logs, banners and the output of dependencies to stderr.
  binds:
    2024-11-05..2025-11-25: MUST basic/transports#stdio
    2026-07-28..: MUST basic/transports/stdio
  transports: [stdio]

stdio.one-per-line:
  says: Each message fills exactly one line, ended by a newline.
  fix: Write compact JSON and a newline, with no indentation or length header, and flush.
  binds:
    2024-11-05..2025-11-25: MUST basic/transports#stdio
    2026-07-28..: MUST basic/transports/stdio
  transports: [stdio]

stdio.reads-lines:
  says: Input is split at newlines only, however its bytes are divided among reads.
  fix: Buffer the bytes of stdin up to each newline, and only then decode; a read may end anywhere.
  binds:
    2024-11-05..2025-11-25: MUST basic/transports#stdio
    2026-07-28..: MUST basic/transports/stdio#sending-messages
  transports: [stdio]

stdio.exit-on-eof:
  says: The process ends soon after its stdin closes.
  fix: On end of input, stop background work and exit.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/lifecycle#stdio
    2026-07-28..: SHOULD basic/transports/stdio#shutdown
  transports: [stdio]

stdio.stderr-utf-8:
  says: What the server writes to stderr is UTF-8.
  fix: Set the encoding of stderr to UTF-8.
  binds:
    2024-11-05..2025-11-25: ADVICE basic/transports#stdio
    2026-07-28..: ADVICE basic/transports/stdio
  transports: [stdio]

stdio.credentials:
  says: A stdio server takes its credentials from the environment, not from the HTTP authorization flow.
  binds:
    2025-03-26..: SHOULD basic#auth
  transports: [stdio]
  unseen: Where a process gets its credentials does not show in its messages.
