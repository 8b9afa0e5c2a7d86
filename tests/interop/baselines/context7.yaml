format: 1
known:
  - check: authorization/after-good-request
    reason: Takes any bearer token for discovery, lists and notifications
  - check: authorization/altered-token
    reason: Takes any bearer token for discovery, lists and notifications
  - check: authorization/challenge-scope
    reason: Its 401 names no scope
  - check: authorization/every-method
    reason: Takes any bearer token for discovery, lists and notifications
  - check: authorization/every-verb
    reason: Takes any bearer token for discovery, lists and notifications
  - check: authorization/invalid-token
    reason: Serves discovery and lists for a made-up bearer token
  - check: authorization/listen
    reason: Opens a subscription for a made-up bearer token
  - check: errors/invalid-request-code
    reason: Answers JSON that is not a request with -32700
  - check: handshake/malformed-version
    transport: stdio
    reason: After one good request, serves any version
  - check: handshake/unsupported-version
    transport: stdio
    reason: After one good request, serves any version
  - check: http/origin
    reason: Serves a request from a foreign Origin
  - check: http/origin-in-session
    reason: Serves initialize from a foreign Origin
  - check: http/origin-lookalikes
    reason: Serves a foreign Origin that resembles a local one
  - check: http/origin-null
    reason: Serves a request whose Origin is null
  - check: http/origin-on-notification
    reason: Accepts a notification from a foreign Origin
  - check: network/large-body
    reason: Answers a body of 250 kB with 413
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: resources/not-found-legacy
    reason: Answers an unknown resource with -32602 in the handshake era too
  - check: statelessness/version-not-carried
    transport: stdio
    reason: After one good request, serves any version
