format: 1
known:
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: errors/strict-envelope
    reason: Serves a request whose jsonrpc is the number 2.0
