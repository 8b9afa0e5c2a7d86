client.sse.framing:
  says: The client reads a response from an SSE stream, however the HTML standard lets its events be framed.
  fix: Parse the stream as the HTML standard's section on server-sent events says, or use a library that does.
  transports: [http]
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/transports/streamable-http#sending-messages
