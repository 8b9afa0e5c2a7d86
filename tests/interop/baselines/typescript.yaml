format: 1
known:
  - check: errors/legacy-range
    transport: http
    reason: Uses error -32000 when it refuses a request at the HTTP level
  - check: handshake/malformed-version
    transport: stdio
    reason: After one good request, serves any version
  - check: handshake/unsupported-version
    transport: stdio
    reason: After one good request, serves any version
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: statelessness/version-not-carried
    transport: stdio
    reason: After one good request, serves any version
