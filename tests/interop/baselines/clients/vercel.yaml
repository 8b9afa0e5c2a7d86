format: 1
known:
  - check: client/headers/invalid-tools
    offenders: [its place in anyOf]
    reason: Keeps a tool whose x-mcp-header stands inside anyOf
  - check: client/headers/mismatch
    reason: Fails the call on error -32020
  - check: client/http/redirect
    reason: Follows no redirect unless it is configured to
  - check: client/reading/no-result-type
    reason: Rejects a 2026-07-28 result without resultType
  - check: client/reading/unknown-envelope
    reason: Rejects a response with a member beside jsonrpc, id and result
  - check: client/reading/unknown-result-type
    reason: Takes a result with an unknown resultType for a complete one
  - check: client/sessions/expiry
    reason: Fails the call on a 404, and sends no new initialize
  - check: client/sse/reissues
    offenders: [abort, close]
    reason: Fails a request whose stream broke, and does not send it again
  - check: client/sse/resumes
    reason: Does not resume a POST's stream
  - check: client/stdio/closes-stdin
    reason: Sends SIGTERM without closing stdin
  - check: client/stdio/restarts
    reason: Does not restart the server
  - check: client/tools/validates-output
    reason: Does not validate structuredContent
  - check: client/versions/retries
    reason: Gives up on error -32022, although it lists its version
