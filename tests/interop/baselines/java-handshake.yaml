format: 1
known:
  - check: cancellation/running-request
    transport: sse
    flaky: true
    reason: Overlapping requests sometimes garble the event stream; one response repeats and another is lost
  - check: errors/requests-answered
    transport: sse
    flaky: true
    reason: Overlapping requests sometimes garble the event stream; one response repeats and another is lost
  - check: errors/strict-envelope
    reason: Serves a request whose envelope is not valid JSON-RPC 2.0
  - check: errors/survives-bad-input
    reason: On a malformed message, exits (stdio) or answers HTTP 500
  - check: http/origin
    reason: Serves a request from a foreign Origin
  - check: http/origin-in-session
    reason: Serves initialize from a foreign Origin
  - check: http/origin-lookalikes
    reason: Serves a foreign Origin that resembles a local one
  - check: http/origin-null
    reason: Serves a request whose Origin is null
  - check: http/version-header
    reason: Serves a request with any MCP-Protocol-Version
  - check: http/version-header-everywhere
    reason: Accepts a notification with any MCP-Protocol-Version
  - check: http/version-header-on-calls
    reason: Serves a call with any MCP-Protocol-Version
  - check: logging/invalid-session-level
    reason: Accepts an unknown level in logging/setLevel
  - check: messages/one-response
    transport: sse
    flaky: true
    reason: Overlapping requests sometimes garble the event stream; one response repeats and another is lost
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: sessions/event-id-unique
    reason: Uses one event id on every response stream of a session
  - check: sessions/priming-event
    reason: Gives events ids, but opens no stream with a priming event
  - check: sse/origin
    reason: Serves a request from a foreign Origin
  - check: sse/origin-on-stream
    reason: Opens the stream for a foreign Origin
  - check: tools/arguments-as-text
    transport: http
    reason: Answers a call whose arguments are a string with HTTP 200 and no response
