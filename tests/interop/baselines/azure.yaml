format: 1
known:
  - check: errors/invalid-params-code
    reason: Answers a request without a proper name or URI with -32603
  - check: errors/invalid-request-code
    reason: Answers JSON that is not a request with -32700 or -32603
  - check: errors/mistyped-capabilities
    reason: Serves a request whose protocolVersion is a number
  - check: errors/strict-envelope
    revision: 2025-11-25
    transport: stdio
    reason: Serves a request whose envelope is not valid JSON-RPC 2.0
  - check: handshake/unsupported-version
    reason: After one good request, refuses an unsupported version with -32600
  - check: logging/invalid-request-level
    reason: Answers an unknown log level in _meta with -32603
  - check: logging/invalid-session-level
    reason: Answers an unknown level in logging/setLevel with -32603
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: statelessness/meta-not-carried
    reason: After one good request, gives a 2026-07-28 result to a request without a version
  - check: statelessness/version-not-carried
    reason: After one good request, refuses an unsupported version with -32600
