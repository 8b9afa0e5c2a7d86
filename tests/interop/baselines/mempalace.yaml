format: 1
known:
  - check: errors/invalid-request
    reason: Serves a request whose id is an object
  - check: errors/invalid-request-code
    reason: Answers JSON that is not a request with -32601
  - check: errors/null-id
    reason: Serves a request whose id is null
  - check: errors/requests-answered
    reason: Never answers a request whose method starts with notifications/
  - check: errors/strict-envelope
    reason: Serves a request whose envelope is not valid JSON-RPC 2.0
  - check: errors/unknown-method
    reason: Never answers a request whose method starts with notifications/
  - check: messages/notifications-unanswered
    reason: Answers ping and tools/list when they have no id
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: tools/unknown-tool-code
    reason: Answers an unknown tool with -32601
