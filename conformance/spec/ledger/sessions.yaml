sessions.id-characters:
  says: A session id has only visible ASCII characters.
  fix: Use characters from 0x21 to 0x7E, as a UUID does.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#session-management
  transports: [http]

sessions.id-secure:
  says: Session ids are unique and cannot be guessed.
  fix: Generate ids from a secure random source.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#session-management
  transports: [http]

# Section 2.4 of the RFC obliges a recipient to read a field as section 5.1 defines it.
sessions.id-accepted:
  says: The session id is found under a header name in any letter case. Clients spell it in several ways.
  fix: Look the header up without regard to case.
  binds:
    2025-03-26..2025-11-25: MUST https://www.rfc-editor.org/rfc/rfc9110#section-5.1
  transports: [http]

sessions.id-required:
  says: A server that needs a session id answers a request without one with 400.
  fix: Use status 400 when Mcp-Session-Id is missing.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#session-management
  transports: [http]

sessions.ended:
  says: A request in a session that has ended gets status 404.
  fix: Answer a deleted or expired session id with 404, so that the client starts afresh.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#session-management
  transports: [http]

sessions.unknown:
  says: A session id that was never issued gets status 404, like one lost in a restart.
  fix: Answer every unknown session id with 404.
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#session-management
  transports: [http]

sessions.delete:
  says: DELETE either ends the session or gets status 405.
  fix: End the session and answer with a success status, or answer 405.
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#session-management
  transports: [http]

sessions.get:
  says: GET opens an event stream or gets status 405.
  fix: Answer GET with text/event-stream, or with 405 if you offer no stream.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#listening-for-messages-from-the-server
  transports: [http]

sessions.get-no-responses:
  says: A GET stream carries no response, unless it resumes a request's stream.
  fix: Send each response in reply to its own POST.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#listening-for-messages-from-the-server
  transports: [http]

sessions.get-unrelated:
  says: Messages that belong to a running request stay off the GET stream.
  fix: Send progress and nested requests on that request's own stream.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#listening-for-messages-from-the-server
  transports: [http]

sessions.no-broadcast:
  says: Each message is sent on one stream only.
  fix: Choose a single stream for each message.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#multiple-connections
  transports: [http]

sessions.event-id-unique:
  says: No event id is used twice in a session, across all its streams.
  fix: Combine a stream id with a counter.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#resumability-and-redelivery
  transports: [http]

sessions.event-id-names-stream:
  says: An event id tells the server which stream it came from.
  binds:
    2025-11-25: SHOULD basic/transports#resumability-and-redelivery
  transports: [http]
  unseen: Event ids are opaque to clients.

sessions.replay-same-stream:
  says: A resumed stream replays only messages of its own.
  fix: Store events by stream, and replay those after Last-Event-ID from that stream alone.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#resumability-and-redelivery
  transports: [http]

sessions.replay-after-cursor:
  says: A resumed stream goes on after the event that Last-Event-ID names, since clients would act twice on a repeat.
  fix: Replay only the events that follow that id.
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#resumability-and-redelivery
  transports: [http]

sessions.priming-event:
  says: A request's stream, if it can be resumed, opens with an event that has an id and empty data.
  fix: Send such an event first, so that the client can resume.
  binds:
    2025-11-25: SHOULD basic/transports#sending-messages-to-the-server
  transports: [http]

sessions.no-early-priming:
  says: Clients of revisions before 2025-11-25 get no event with empty data, which they fail to parse.
  fix: Send priming events only when the agreed revision is 2025-11-25.
  binds:
    2025-03-26..2025-06-18: ADVICE basic/transports#sending-messages-to-the-server
  transports: [http]

sessions.retry-before-close:
  says: The connection of a POST or GET that is closed before its stream is finished first gets a retry field.
  fix: Send retry, in milliseconds, before you close.
  binds:
    2025-11-25: SHOULD basic/transports#sending-messages-to-the-server
  transports: [http]

sessions.resume-after-close:
  says: A stream that the server closed early can be resumed to get the response.
  fix: On GET with Last-Event-ID, deliver the rest of that stream.
  binds:
    2025-11-25: SHOULD basic/transports#sending-messages-to-the-server
  transports: [http]
