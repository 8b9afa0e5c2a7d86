migration.works-without-session:
  says: A tool, prompt or resource that works after a handshake also works in a stateless request.
  fix: Ask for input with an input-required result, read the client's capabilities from each request, and keep nothing in a session.
  binds:
    2026-07-28..: ADVICE changelog#major-changes

migration.works-in-session:
  says: A tool, prompt or resource that works in a stateless request also works after a handshake.
  fix: In a session, ask for input with a request to the client, and read the client's capabilities from initialize.
  binds:
    2024-11-05..2025-11-25: ADVICE https://modelcontextprotocol.io/specification/2026-07-28/changelog#major-changes
