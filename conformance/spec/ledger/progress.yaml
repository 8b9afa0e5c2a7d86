progress.known-token:
  says: Progress is sent only under a token from a request in flight, with the same type and value.
  fix: Copy progressToken unchanged from the request, and send no progress when it has none.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/progress#behavior-requirements
    2026-07-28..: MUST basic/patterns/progress#behavior-requirements

progress.increases:
  says: Each progress value for a token is greater than the one before.
  fix: Skip a notification when progress has not grown.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/progress#progress-flow
    2026-07-28..: MUST basic/patterns/progress#progress-flow

progress.stops:
  says: No progress follows the end of its operation.
  fix: Finish sending progress before you send the response.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/progress#implementation-notes
    2026-07-28..: MUST basic/patterns/progress#implementation-notes

# Any request of the base protocol, which every server must support, may have a token.
progress.token-accepted:
  says: A request with a string or integer progress token is served like any other.
  fix: Accept both types of token; you need not send progress.
  binds:
    2024-11-05..: MUST basic

progress.own-tokens:
  says: Tokens on the server's own requests are distinct among those in flight.
  fix: Take each token from a counter, or use the request's id.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/progress#progress-flow

progress.housekeeping:
  says: The server tracks its tokens, limits its rate, and words progress messages for people.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/progress#implementation-notes
    2026-07-28..: SHOULD basic/patterns/progress#implementation-notes
  unseen: No rate or measure of quality is set.
