client.sse.framing:
  says: The client reads a response from an SSE stream, however the HTML standard lets its events be framed.
  fix: Parse the stream as the HTML standard's section on server-sent events says, or use a library that does.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/transports/streamable-http#sending-messages

client.sse.priming:
  says: The client passes over an event with an id and empty data.
  fix: Parse an event's data only where there is some.
  transports: [http]
  binds:
    2025-11-25: MUST basic/transports#sending-messages-to-the-server

client.sse.other-events:
  says: The client ignores events of another type than message, which servers use to keep streams alive.
  fix: Look for JSON-RPC only in events without a type or of type message.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#sending-messages-to-the-server
    2026-07-28..: ADVICE basic/transports/streamable-http#sending-messages

client.sse.open-stream:
  says: The client takes a response as soon as it has come, even if the stream stays open.
  fix: Handle events as they arrive, instead of reading the whole body first.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#sending-messages-to-the-server
    2026-07-28..: ADVICE basic/transports/streamable-http#sending-messages

client.sse.resumes:
  says: When the server closes the connection after an event with an id, the client resumes the stream.
  fix: Send a GET with Last-Event-ID, and read the response from it.
  transports: [http]
  binds:
    2025-11-25: SHOULD basic/transports#sending-messages-to-the-server

client.sse.last-event-id:
  says: Last-Event-ID is the id of the last event that the client received on the stream.
  fix: Keep the latest id for each stream, and send it unchanged.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#resumability-and-redelivery

client.sse.retry:
  says: The client waits for the time in the retry field before it reconnects.
  fix: Keep the stream's last retry value, in milliseconds, and wait that long.
  transports: [http]
  binds:
    2025-11-25: MUST basic/transports#sending-messages-to-the-server

client.sse.reissues:
  says: A request whose stream broke is sent again as a new request, with a new id.
  fix: When a stream ends without its response, send the request again under a new id, if it is safe to repeat.
  transports: [http]
  binds:
    # Only the changelog says MUST. No transport page does, and to repeat a call that may have written is not always safe.
    2026-07-28..: ADVICE changelog#major-changes

client.sse.resumes-any:
  says: A client that resumes streams also does so after a lost connection, and without a retry field.
  fix: Resume whenever a stream with an event id ends before its response, with a delay of your own by default.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#resumability-and-redelivery
