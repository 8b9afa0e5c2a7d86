cancellation.no-response:
  says: A request that the server stops because it was cancelled is not answered.
  fix: Send neither a result nor an error once you have stopped the handler.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/cancellation#behavior-requirements
    2026-07-28..: MUST basic/transports/stdio#cancellation
  transports: [stdio, sse]

# Not a MUST in any revision, since a server may ignore the cancellation of a request that it cannot stop.
cancellation.stopped:
  says: A request that is cancelled in time is stopped.
  fix: Stop the handler, and drop its response.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/cancellation#behavior-requirements
    2026-07-28..: SHOULD basic/patterns/cancellation#behavior-requirements
  transports: [stdio, sse]

cancellation.no-notifications:
  says: Once a cancellation has been read, no more notifications are sent for that request.
  fix: Drop the progress and logs of a cancelled request.
  binds:
    2026-07-28..: MUST basic/transports/stdio#cancellation
  transports: [stdio]

cancellation.races:
  says: The server keeps serving whenever a cancellation arrives, during a request or after it.
  fix: Confine a cancellation to its own request, and allow for that request having ended.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/cancellation#timing-considerations
    2026-07-28..: MUST basic/patterns/cancellation#timing-considerations

cancellation.invalid-ignored:
  says: A cancellation that is malformed, or names an unknown or finished request, has no effect.
  fix: Ignore such a notification without replying.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/cancellation#error-handling
    2026-07-28..: SHOULD basic/patterns/cancellation#error-handling

cancellation.own-requests:
  says: The server cancels only requests of its own that are still open, and names them.
  fix: Set requestId to the id of a request that you sent and that has no answer yet.
  binds:
    2024-11-05..2025-11-25: MUST basic/utilities/cancellation#behavior-requirements

cancellation.only-subscriptions:
  says: The server sends notifications/cancelled only to end a subscription.
  fix: End any other request with a result or an error.
  binds:
    2026-07-28..: MUST basic/patterns/cancellation#behavior-requirements

cancellation.disconnect-cancels:
  says: Closing a response stream cancels its request, and nothing more is sent for it.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#cancellation
  transports: [http]
  unseen: Once the stream is closed, nothing shows whether the work goes on.

cancellation.disconnect-is-not-cancel:
  says: A dropped connection does not cancel its request.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#sending-messages-to-the-server
  transports: [http]
  unseen: A resumed stream can show that the work went on, but never that it stopped, since replay is optional.

cancellation.housekeeping:
  says: The server frees what a cancelled request held, and logs the reason.
  binds:
    2024-11-05..2025-11-25: SHOULD basic/utilities/cancellation#implementation-notes
    2026-07-28..: SHOULD basic/patterns/cancellation#implementation-notes
  unseen: Memory and logs are internal to the server.
