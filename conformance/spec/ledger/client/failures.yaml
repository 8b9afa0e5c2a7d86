client.failures.ends:
  says: A call ends with an error, at once, when no response to it can come any more.
  fix: Fail the waiting request on an HTTP error, at the end of its stream, and when the server exits.
  binds:
    2024-11-05: ADVICE basic/lifecycle#error-handling
    2025-03-26..2025-11-25: ADVICE basic/lifecycle#timeouts
    2026-07-28..: ADVICE basic/patterns/cancellation#timeouts

client.failures.cancels:
  says: A client that stops waiting for a request cancels it.
  fix: Send notifications/cancelled with the request's id when it times out.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/lifecycle#timeouts
    2026-07-28..: SHOULD basic/patterns/cancellation#timeouts

client.failures.timeouts:
  says: Each request has a configurable timeout, with a maximum that progress does not extend.
  unseen: The specification names no duration, so no wait proves that there is none.
  binds:
    2024-11-05: SHOULD basic/lifecycle#error-handling
    2025-03-26..2025-11-25: SHOULD basic/lifecycle#timeouts
    2026-07-28..: SHOULD basic/patterns/cancellation#timeouts

client.failures.own-cancellations:
  says: A cancellation names a request of the client's that is believed to be open, and never initialize.
  fix: Cancel only a request that has no response yet, by its exact id; to give up on initialize, disconnect.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/cancellation#behavior-requirements
    2026-07-28..: MUST basic/patterns/cancellation#behavior-requirements

client.failures.stray-cancellation:
  says: The client ignores a cancellation for a request that it does not know.
  fix: Drop notifications/cancelled where its id matches nothing.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/cancellation#error-handling

client.failures.stops-work:
  says: The client stops work on a request that the server cancels, and does not answer it.
  unseen: A client may ignore a cancellation that comes too late, and these clients answer at once.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/cancellation#behavior-requirements

client.failures.shows-cancellation:
  says: Cancellations are logged and shown.
  unseen: It happens in the user interface, not on the wire.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/cancellation#implementation-notes
    2026-07-28..: SHOULD basic/patterns/cancellation#implementation-notes
