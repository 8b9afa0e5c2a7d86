format: 1
known:
  - check: client-features/declared-capability
    reason: The fixture tools ask for sampling, elicitation or roots whatever the client declared
  - check: client-features/elicitation-mode
    reason: The fixture tools send forms to a client that did not declare that mode
  - check: client-features/elicitation-request
    revision: 2025-06-18
    reason: Sends multi-select fields, which this revision does not have
  - check: client-features/form-data-validated
    reason: In the handshake era, its fixture tools take a choice that the form did not offer
  - check: completion/unknown-prompt
    reason: Completes an argument of a prompt that does not exist
  - check: handshake/version-respected
    revision: 2024-11-05
    reason: Sends elicitation/create, which this revision does not have
  - check: handshake/version-respected
    revision: 2025-03-26
    reason: Sends elicitation/create, which this revision does not have
  - check: headers/param-characters
    reason: Serves a call whose Mcp-Param header has bytes outside ASCII
  - check: headers/version-matches
    reason: Routes by the version header alone, so 2025-11-25 over a 2026-07-28 body gets -32600
  - check: http/content-type-forms
    reason: In the handshake era, answers Application/JSON with 415
  - check: http/stream-has-response
    flaky: true
    reason: Under load it may close the stream before it has sent an event id
  - check: input-required/declared-capability
    reason: The fixture tools ask for input of kinds that the request does not declare
  - check: logging/level-respected
    revision: 2024-11-05
    reason: Accepts logging/setLevel, and still sends info messages
  - check: logging/level-respected
    revision: 2025-03-26
    reason: Accepts logging/setLevel, and still sends info messages
  - check: logging/level-respected
    revision: 2025-06-18
    reason: Accepts logging/setLevel, and still sends info messages
  - check: logging/level-respected
    revision: 2025-11-25
    reason: Accepts logging/setLevel, and still sends info messages
  - check: messages/batch
    reason: Agrees to 2025-03-26, and ignores or refuses a batch
  - check: messages/content-type
    revision: 2024-11-05
    reason: Returns audio, which this revision does not have
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: resources/not-found-legacy
    reason: Answers an unknown resource with -32602 in the handshake era too
  - check: sessions/resume-after-close
    transport: http
    flaky: true
    reason: Under load it may close the stream before it has sent an event id
