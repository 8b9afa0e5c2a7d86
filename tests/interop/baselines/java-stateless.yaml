format: 1
known:
  - check: pagination/invalid-cursor
    reason: Answers a made-up cursor with a result
