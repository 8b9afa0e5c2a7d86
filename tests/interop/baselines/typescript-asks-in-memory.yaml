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
  - check: migration/works-in-both-eras
    transport: http
    reason: Serves the handshake era without sessions, where its tool cannot ask for input
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: statelessness/retry-after-restart
    reason: Planted. The flow lives in the memory of one process
  - check: statelessness/retry-meta-checked
    transport: stdio
    reason: After one good request, serves any version
  - check: statelessness/retry-on-any-instance
    transport: stdio
    reason: Planted. The flow lives in the memory of one process
  - check: statelessness/round-robin
    transport: stdio
    reason: Planted. The flow lives in the memory of one process
  - check: statelessness/version-not-carried
    transport: stdio
    reason: After one good request, serves any version
