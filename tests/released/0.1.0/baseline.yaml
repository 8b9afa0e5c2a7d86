format: 1
known:
  - check: user/wrong
    revision: 2025-11-25
    transport: stdio
    reason: No reason given
  - check: user/wrong
    revision: 2026-07-28
    transport: stdio
    reason: No reason given
