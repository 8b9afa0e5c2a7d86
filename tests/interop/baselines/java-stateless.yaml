format: 1
known:
  - check: errors/strict-envelope
    reason: Serves a request whose jsonrpc is the number 2.0
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
