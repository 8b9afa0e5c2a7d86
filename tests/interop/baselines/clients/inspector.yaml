format: 1
known:
  - check: client/failures/dead-stream
    offenders: [abort, close]
    reason: Waits on when a stream ends without its response
  - check: client/reading/unknown-envelope
    reason: Rejects a response with a member beside jsonrpc, id and result
  - check: client/sessions/delete
    reason: Sends no DELETE
  - check: client/sessions/expiry
    reason: Fails the call on a 404, and sends no new initialize
