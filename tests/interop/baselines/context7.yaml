format: 1
known:
  - check: authorization/challenge-scope
    reason: Its 401 names no scope
  - check: authorization/invalid-token
    reason: Serves discovery and lists for a made-up bearer token
  - check: errors/invalid-request-code
    reason: Answers JSON that is not a request with -32700
  - check: handshake/unsupported-version
    transport: stdio
    reason: After one good request, serves any version
  - check: http/origin
    reason: Serves a request from a foreign Origin
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: resources/not-found-legacy
    reason: Answers an unknown resource with -32602 in the handshake era too
