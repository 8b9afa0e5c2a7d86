format: 1
known:
  - check: errors/invalid-request
    reason: Serves a request whose id is an object
  - check: errors/null-id
    reason: Serves a request whose id is null
  - check: errors/strict-envelope
    reason: Serves a request whose envelope is not valid JSON-RPC 2.0
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: stdio/reads-lines
    reason: Splits its input at Unicode's line separators too
  - check: tools/invalid-arguments-refused
    reason: Answers a call that lacks a required argument with instructions, and no isError
  - check: tools/no-silent-repair
    reason: Answers a number for a string without isError
