format: 1
known:
  - check: errors/invalid-params-code
    reason: Answers a call without a proper name with -32603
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
  - check: logging/invalid-session-level
    reason: Answers an unknown level in logging/setLevel with -32603
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: tools/unknown-tool-code
    reason: Answers an unknown tool with -32601
