format: 1
known:
  - check: cancellation/own-requests
    flaky: true
    reason: Sometimes cancels a request for input that it had not yet sent
  - check: cancellation/stopped
    reason: A tool that ignores its context runs on after the cancellation, and its result is sent
  - check: client-features/declared-capability
    reason: The fixture tools ask for sampling, elicitation or roots whatever the client declared
  - check: client-features/elicitation-mode
    reason: The fixture tools send forms to a client that did not declare that mode
  - check: client-features/elicitation-request
    revision: 2025-06-18
    transport: stdio
    reason: Sends multi-select fields, which this revision does not have
  - check: completion/incomplete
    reason: Completes a request that lacks the name of its reference or the value of its argument
  - check: completion/unknown-prompt
    reason: Completes an argument of a prompt that does not exist
  - check: errors/invalid-params
    revision: 2024-11-05
    reason: Accepts resources/subscribe without a URI
  - check: errors/invalid-params
    revision: 2025-03-26
    reason: Accepts resources/subscribe without a URI
  - check: errors/invalid-params
    revision: 2025-06-18
    reason: Accepts resources/subscribe without a URI
  - check: errors/invalid-params
    revision: 2025-11-25
    reason: Accepts resources/subscribe without a URI
  - check: errors/requests-answered
    transport: http
    reason: Answers an unknown method with a plain-text 400 and no JSON-RPC error
  - check: errors/survives-bad-input
    transport: stdio
    reason: Exits on a malformed message
  - check: errors/unknown-method
    revision: 2024-11-05
    transport: http
    reason: Answers an unknown method with a plain-text 400 and no JSON-RPC error
  - check: errors/unknown-method
    revision: 2025-03-26
    transport: http
    reason: Answers an unknown method with a plain-text 400 and no JSON-RPC error
  - check: errors/unknown-method
    revision: 2025-06-18
    transport: http
    reason: Answers an unknown method with a plain-text 400 and no JSON-RPC error
  - check: errors/unknown-method
    revision: 2025-11-25
    transport: http
    reason: Answers an unknown method with a plain-text 400 and no JSON-RPC error
  - check: handshake/malformed-version
    reason: Takes the version 2026-07 for one of the handshake era, and sends no -32022
  - check: handshake/unsupported-version
    reason: Takes an unknown version older than 2026-07-28 for the handshake era, and sends no -32022
  - check: headers/name-decoded
    reason: Compares a base64 Mcp-Name with the body without decoding it
  - check: headers/param-characters
    reason: Serves a call whose Mcp-Param header has bytes outside ASCII
  - check: http/no-buffering
    reason: Its streams have no X-Accel-Buffering header
  - check: http/origin
    reason: Serves a request from a foreign Origin
  - check: http/origin-in-session
    reason: Serves initialize from a foreign Origin
  - check: http/origin-lookalikes
    reason: Serves a foreign Origin that resembles a local one
  - check: http/origin-null
    reason: Serves a request whose Origin is null
  - check: http/origin-on-listen
    reason: Opens a subscription for a foreign Origin
  - check: http/stream-has-response
    reason: test_reconnection ends its stream with no response and no event id
  - check: input-required/declared-capability
    reason: The fixture tools ask for input of kinds that the request does not declare
  - check: logging/invalid-request-level
    reason: Accepts an unknown log level in _meta
  - check: logging/invalid-session-level
    reason: Accepts an unknown level in logging/setLevel
  - check: messages/batch
    transport: stdio
    reason: Never answers a batch that holds a notification
  - check: messages/content-type
    revision: 2024-11-05
    reason: Returns audio, which this revision does not have
  - check: progress/notification-shape
    reason: Reports progress with a null token when the request gave none
  - check: prompts/missing-argument
    reason: Renders a prompt that lacks a required argument
  - check: resources/not-found-legacy
    reason: Answers an unknown resource with -32602 in the handshake era too
  - check: sessions/resume-after-close
    reason: Closes the stream before any event id, so the response cannot be fetched
  - check: statelessness/meta-not-carried
    reason: After one good request, gives a 2026-07-28 result to a request without a version
  - check: subscriptions/cancelled
    reason: Sends a result for a subscription that the client has cancelled
  - check: subscriptions/list-changed
    transport: stdio
    reason: With several subscriptions open and one cancelled, the first gets no notification
  - check: subscriptions/second-change
    transport: stdio
    reason: With two subscriptions open, the older one misses a change
