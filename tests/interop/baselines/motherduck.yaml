format: 1
known:
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: resources/not-found-legacy
    reason: Answers an unknown resource with -32602 in the handshake era too
  - check: tools/error-as-success
    reason: Reports a missing database or table without isError
  - check: tools/escaped-text
    reason: Escapes letters outside ASCII in the JSON of its text
