format: 1
known:
  - check: deployment/start-time
    flaky: true
    reason: On a busy machine, its first answer takes over 10 s
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: prompts/missing-argument
    reason: Answers a missing argument with -32603
  - check: resources/not-found-in-template
    reason: Answers a missing resource under a template with -32603
  - check: resources/not-found-legacy
    reason: Answers an unknown resource with -32602 in the handshake era too
  - check: resources/templates-readable
    reason: It holds no notes, so made-up values name nothing
  - check: stdio/exits-on-eof
    flaky: true
    reason: Takes seconds to shut down, and longer on a busy machine
  - check: tools/error-as-success
    reason: schema_diff reports its failure without isError
  - check: tools/listed-usable
    reason: It holds no notes and no cloud credentials, so four tools never succeed
