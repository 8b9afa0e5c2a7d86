format: 1
known:
  - check: errors/invalid-params-code
    reason: Answers a request without a proper name or URI with -32603
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
  - check: tasks/undeclared-ignored
    reason: Declares no tasks, and fails a call that has a task member with -32603
  - check: tools/listed-usable
    reason: Its folder is empty, so the tools that read a file never succeed
