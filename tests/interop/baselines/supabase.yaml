format: 1
known:
  - check: handshake/malformed-version
    reason: After one good request, serves any version
  - check: handshake/unsupported-version
    reason: After one good request, serves any version
  - check: statelessness/version-not-carried
    reason: After one good request, serves any version
