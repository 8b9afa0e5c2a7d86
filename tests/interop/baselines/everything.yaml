format: 1
known:
  - check: completion/incomplete
    reason: Answers an incomplete completion request with -32603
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
  - check: logging/invalid-session-level
    reason: Answers an unknown level in logging/setLevel with -32603
  - check: messages/batch
    transport: sse
    reason: Agrees to 2025-03-26, and ignores or refuses a batch
  - check: messages/batch
    transport: stdio
    reason: Agrees to 2025-03-26, and ignores or refuses a batch
  - check: messages/content-type
    revision: 2024-11-05
    reason: Returns resource links, which this revision does not have
  - check: messages/content-type
    revision: 2025-03-26
    reason: Returns resource links, which this revision does not have
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: resources/not-found-in-template
    reason: Answers a missing resource under a template with -32603
  - check: resources/not-found-legacy
    reason: Answers an unknown resource with -32602 in the handshake era too
  - check: sessions/ended
    reason: Answers a deleted session with 400
  - check: sessions/unknown
    reason: Answers an unknown session with 400
  - check: sse/origin
    reason: Serves a request from a foreign Origin
  - check: sse/origin-on-stream
    reason: Opens the stream for a foreign Origin
  - check: stdio/exits-on-eof
    flaky: true
    reason: Stays alive if stdin closes before its delayed roots/list is answered
  - check: tasks/forbidden-tool
    reason: Refuses a task call to a tool without task support with -32602
  - check: tools/misspelt-argument
    reason: Drops an unknown argument without a word
