format: 1
known:
  - check: handshake/malformed-version
    reason: After one good request, serves any version
  - check: handshake/unsupported-version
    reason: After one good request, serves any version
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: statelessness/version-not-carried
    reason: After one good request, serves any version
