format: 1
known:
  - check: cancellation/own-requests
    flaky: true
    reason: Sometimes cancels a request for input that it had not yet sent
  - check: client-features/declared-capability
    reason: The fixture tools ask for sampling, elicitation or roots whatever the client declared
  - check: completion/incomplete
    reason: Completes a request that lacks the name of its reference or the value of its argument
  - check: completion/unknown-prompt
    reason: Completes an argument of a prompt that does not exist
  - check: errors/invalid-params
    reason: Accepts resources/subscribe without a URI
  - check: errors/requests-answered
    reason: Answers an unknown method with a plain-text 400 and no JSON-RPC error
  - check: errors/unknown-method
    reason: Answers an unknown method with a plain-text 400 and no JSON-RPC error
  - check: http/origin
    reason: Serves a request from a foreign Origin
  - check: http/origin-in-session
    reason: Serves initialize from a foreign Origin
  - check: http/origin-lookalikes
    reason: Serves a foreign Origin that resembles a local one
  - check: http/origin-null
    reason: Serves a request whose Origin is null
  - check: http/stream-has-response
    reason: test_reconnection ends its stream with no response and no event id
  - check: logging/invalid-session-level
    reason: Accepts an unknown level in logging/setLevel
  - check: progress/notification-shape
    reason: Reports progress with a null token when the request gave none
  - check: prompts/missing-argument
    reason: Renders a prompt that lacks a required argument
  - check: resources/not-found-legacy
    reason: Answers an unknown resource with -32602 in the handshake era too
  - check: sessions/resume-after-close
    reason: Closes the stream before any event id, so the response cannot be fetched
