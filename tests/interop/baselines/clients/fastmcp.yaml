format: 1
known:
  - check: client/handshake/no-tools
    reason: Calls a tool of a server that declares none
  - check: client/headers/mismatch
    reason: Fails the call on error -32020
  - check: client/reading/no-result-type
    reason: Rejects a 2026-07-28 result without resultType
  - check: client/reading/unknown-result-type
    reason: Takes a result with an unknown resultType for a complete one
  - check: client/requests/undeclared-roots
    reason: Answers roots/list with -32600
  - check: client/sessions/expiry
    reason: Fails the call on a 404, and sends no new initialize
  - check: client/sse/byte-order-mark
    reason: Does not skip a byte-order mark at the start of a stream
  - check: client/sse/not-resumed
    reason: Resumes a stream with GET in 2026-07-28
  - check: client/sse/reissues
    offenders: [abort, close]
    reason: Fails a request whose stream broke, and does not send it again
  - check: client/stdio/restarts
    reason: Does not restart the server
  - check: client/versions/no-fallback
    offenders: [error -32020]
    reason: Falls back to initialize after error -32020
  - check: client/versions/nothing-removed
    transport: http
    reason: Resumes a stream with GET in 2026-07-28
