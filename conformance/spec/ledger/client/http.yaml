client.http.post:
  says: Each message is the whole body of a POST of its own.
  fix: POST one JSON-RPC message at a time to the endpoint.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/transports/streamable-http#sending-messages

client.http.accept:
  says: A POST's Accept header lists application/json and text/event-stream, and a GET's lists the latter.
  fix: "Send Accept: application/json, text/event-stream with every POST, also for notifications and responses."
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/transports/streamable-http#sending-messages

client.http.content-type:
  says: A POST declares application/json, without which most servers refuse it.
  fix: "Send Content-Type: application/json."
  transports: [http]
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#sending-messages-to-the-server
    2026-07-28..: ADVICE basic/transports/streamable-http#sending-messages

client.http.both-responses:
  says: The client reads a response that is one JSON object, and one that is an SSE stream.
  fix: Choose the parser by the media type in Content-Type, whatever parameters follow it.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/transports/streamable-http#sending-messages

client.http.header-case:
  says: The client finds response headers in any letter case.
  fix: Look headers up without regard to case.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST https://www.rfc-editor.org/rfc/rfc9110#section-5.1
    2026-07-28..: MUST basic/transports/streamable-http#case-sensitivity

client.http.accepted:
  says: The client takes an empty 202 as the answer to a notification, whatever its Content-Type.
  fix: Do not read the body of a 202.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server

client.http.version-header:
  says: Each request after initialize has the MCP-Protocol-Version header.
  fix: Send the header with every POST, GET and DELETE, notifications and responses included.
  transports: [http]
  binds:
    2025-06-18..2025-11-25: MUST basic/transports#protocol-version-header

client.http.negotiated-version:
  says: MCP-Protocol-Version holds the revision that was agreed.
  fix: Take the value from the result of initialize, not from a constant.
  transports: [http]
  binds:
    2025-06-18..2025-11-25: SHOULD basic/transports#protocol-version-header

client.http.older-transport:
  says: A client that supports HTTP+SSE posts its messages to the address in the endpoint event.
  unseen: A client that speaks only that deprecated transport is not judged. One that falls back to it is.
  transports: [sse]
  binds:
    2024-11-05: MUST basic/transports#http-with-sse

client.http.falls-back:
  says: A client that supports HTTP+SSE falls back to it on 400, 404 and 405, and posts to the address in the endpoint event.
  fix: Resolve the event's data against the stream's URL, and keep its query.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#backwards-compatibility

client.http.endpoint:
  says: Each request goes to the MCP endpoint, with the path and query of its URL.
  fix: Use the URL as it was given, without adding or removing a slash or a query.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/transports/streamable-http#sending-messages

client.http.redirect:
  says: The client follows a 307 within the origin, which web frameworks send to add or remove a slash.
  fix: Send the same method, headers and body to the Location.
  transports: [http]
  binds:
    2025-03-26..: ADVICE https://www.rfc-editor.org/rfc/rfc9110#section-15.4.8

client.http.gzip:
  says: The client decodes each content coding that it asks for.
  fix: Decompress by Content-Encoding, or take gzip out of Accept-Encoding.
  transports: [http]
  binds:
    2025-03-26..: ADVICE https://www.rfc-editor.org/rfc/rfc9110#section-12.5.3

client.http.connection-close:
  says: The client sends no further request on a connection that the server has said it closes.
  fix: Open a new connection after a response with the close option.
  transports: [http]
  binds:
    2025-03-26..: MUST https://www.rfc-editor.org/rfc/rfc9112#section-9.6
