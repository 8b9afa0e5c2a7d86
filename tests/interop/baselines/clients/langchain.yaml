format: 1
known:
  - check: client/failures/dead-stream
    offenders: [abort, close]
    reason: Waits on when a stream ends without its response
  - check: client/failures/http-error
    offenders: [HTTP 200 with HTML]
    reason: Waits on after a response of another media type
  - check: client/handshake/no-tools
    reason: Calls a tool of a server that declares none
  - check: client/requests/undeclared-roots
    reason: Answers roots/list with -32600
  - check: client/requests/unknown-method
    reason: Answers an unknown request with -32602
  - check: client/sessions/expiry
    reason: Fails the call on a 404, and sends no new initialize
  - check: client/sse/byte-order-mark
    reason: Does not skip a byte-order mark at the start of a stream
  - check: client/tools/audio
    reason: Raises NotImplementedError for an audio block
