format: 1
known:
  - check: errors/unknown-method
    reason: Answers an unknown method with -32602
  - check: logging/declared
    reason: Sends a log notification for a malformed message, and does not declare logging
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: prompts/missing-argument
    reason: Answers a missing argument with error code 0
  - check: prompts/unknown-prompt
    reason: Answers an unknown prompt with error code 0
  - check: resources/not-found-legacy
    reason: Answers an unknown resource with error code 0
  - check: resources/templates-list
    reason: Declares resources, and lacks resources/templates/list
  - check: tools/unknown-tool
    reason: Answers an unknown tool with a successful result
