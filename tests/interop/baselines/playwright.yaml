format: 1
known:
  - check: errors/invalid-params-code
    reason: Answers a request without a proper name or URI with -32603
  - check: errors/invalid-request-code
    reason: Answers JSON that is not a request with -32700
  - check: http/origin
    reason: Serves a request from a foreign Origin
  - check: http/origin-in-session
    reason: Serves initialize from a foreign Origin
  - check: http/origin-lookalikes
    reason: Serves a foreign Origin that resembles a local one
  - check: http/origin-null
    reason: Serves a request whose Origin is null
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: sse/origin
    reason: Serves a request from a foreign Origin
  - check: sse/origin-on-stream
    reason: Opens the stream for a foreign Origin
