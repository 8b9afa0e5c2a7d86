sse.stream:
  says: GET on the server's URL opens an event stream.
  fix: Answer GET with status 200 and text/event-stream.
  binds:
    2024-11-05..2025-11-25: MUST https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse
  transports: [sse]

sse.endpoint-event:
  says: A new stream starts with an endpoint event that holds a URI.
  fix: Send an event of type endpoint first, with the bare URI as its data.
  binds:
    2024-11-05..2025-11-25: MUST https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse
  transports: [sse]

sse.post-accepted:
  says: The announced endpoint takes messages by POST.
  fix: Answer each valid POST with a success status, such as 202.
  binds:
    2024-11-05..2025-11-25: MUST https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse
  transports: [sse]

sse.message-events:
  says: The server's messages come on the client's own stream, as JSON in events of type message.
  fix: Send responses on the stream, not in the body of the POST's reply.
  binds:
    2024-11-05..2025-11-25: MUST https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#http-with-sse
  transports: [sse]

sse.event-format:
  says: The stream is made of complete, well-formed events.
  fix: Write each message after "data:", and end each event with a blank line. Keep a stream alive with comment lines.
  binds:
    2024-11-05..2025-11-25: MUST https://html.spec.whatwg.org/multipage/server-sent-events.html#parsing-an-event-stream
  transports: [sse]

sse.origin:
  says: A foreign Origin is served at neither endpoint.
  fix: Compare Origin with a list of allowed origins on both GET and POST.
  binds:
    2024-11-05..2025-11-25: MUST https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#security-warning
  transports: [sse]

sse.localhost-binding:
  says: A local server listens on loopback only.
  fix: Bind to 127.0.0.1 unless the server is meant to be reached from other machines.
  binds:
    2024-11-05..2025-11-25: SHOULD https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#security-warning
  transports: [sse]

sse.authentication:
  says: Connections are suitably authenticated.
  binds:
    2024-11-05..2025-11-25: SHOULD https://modelcontextprotocol.io/specification/2024-11-05/basic/transports#security-warning
  transports: [sse]
  unseen: What is suitable depends on the deployment; a public server may need nothing.
