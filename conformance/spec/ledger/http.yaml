http.endpoint:
  says: One URL takes every message by POST.
  fix: Serve all methods at a single path.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#streamable-http
    2026-07-28..: MUST basic/transports/streamable-http
  transports: [http]

http.origin:
  says: A request from a foreign Origin is not served.
  fix: On every request, compare the whole Origin with a list of allowed origins, and not with Host.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#security-warning
    2026-07-28..: MUST basic/transports/streamable-http#security-%26-endpoint
  transports: [http]

http.origin-status:
  says: A refused Origin gets status 403.
  fix: Answer a disallowed Origin with 403.
  binds:
    2025-11-25: MUST basic/transports#security-warning
    2026-07-28..: MUST basic/transports/streamable-http#security-%26-endpoint
  transports: [http]

http.origin-null:
  says: A local server refuses the Origin null, which any web page can send from a sandboxed frame.
  fix: Treat null like any other origin that is not on your list.
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#security-warning
    2026-07-28..: ADVICE basic/transports/streamable-http#security-%26-endpoint
  transports: [http]

http.localhost-binding:
  says: A local server listens on loopback only.
  fix: Bind to 127.0.0.1 unless the server is meant to be reached from other machines.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#security-warning
    2026-07-28..: SHOULD basic/transports/streamable-http#security-%26-endpoint
  transports: [http]

http.authentication:
  says: Connections are suitably authenticated.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#security-warning
    2026-07-28..: SHOULD basic/transports/streamable-http#security-%26-endpoint
  transports: [http]
  unseen: What is suitable depends on the deployment; a public server may need nothing.

http.content-type:
  says: A request is answered as application/json with one JSON value, or as text/event-stream.
  fix: Set Content-Type to one of the two, and send a body of that kind.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/transports/streamable-http#sending-messages
  transports: [http]

http.success-status:
  says: A result comes under a success status other than 202, which means that it is not ready.
  fix: Send results with status 200.
  binds:
    2025-03-26..: MUST https://www.rfc-editor.org/rfc/rfc9110#section-15.3
  transports: [http]

http.notification-accepted:
  says: An accepted notification gets status 202 and no body.
  fix: Answer with 202 and an empty body, not 200, 204 or null.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/transports/streamable-http#sending-messages
  transports: [http]

http.valid-notifications:
  says: A valid notification is accepted. SDK clients give up connecting when notifications/initialized gets an error status.
  fix: Answer with 202 and an empty body, and check that the framework or proxy in front can send a response without one.
  binds:
    2025-03-26..2025-11-25: ADVICE basic/transports#sending-messages-to-the-server
  transports: [http]

http.response-accepted:
  says: An accepted response from the client gets status 202 and no body.
  fix: Answer a POSTed response with 202 and an empty body.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
  transports: [http]

http.refusal-status:
  says: A notification or response that cannot be accepted gets an error status.
  fix: Answer it with 400 or another error status.
  binds:
    2025-03-26..2025-11-25: MUST basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/transports/streamable-http#sending-messages
  transports: [http]

http.media-type-parameters:
  says: A request's Content-Type is accepted with a charset, and in any letter case.
  fix: Parse the media type and ignore its case, instead of comparing the whole header.
  binds:
    2025-03-26..: ADVICE https://www.rfc-editor.org/rfc/rfc9110#section-8.3.1
  transports: [http]

http.accept-forms:
  says: An Accept header that lists both types is accepted in any order, spacing or weighting.
  fix: Parse Accept as a list of media ranges.
  binds:
    2025-03-26..: ADVICE https://www.rfc-editor.org/rfc/rfc9110#section-12.5.1
  transports: [http]

http.event-format:
  says: Each message travels whole in one complete event. Other data is not forbidden, but clients fail to parse it.
  fix: Write each message after "data:", and end each event with a blank line. Keep a stream alive with comment lines.
  binds:
    2025-03-26..: MUST https://html.spec.whatwg.org/multipage/server-sent-events.html#parsing-an-event-stream
  transports: [http]

http.event-type:
  says: Messages travel in events of the default type, since clients skip other types.
  fix: Leave the event field out, or set it to message.
  binds:
    2025-03-26..: ADVICE https://html.spec.whatwg.org/multipage/server-sent-events.html#event-stream-interpretation
  transports: [http]

# In a session, a connection may break at any time, so losing a response with it is not JSON-RPC's MUST.
# Without sessions no stream can be resumed, so the response is never sent.
http.stream-has-response:
  says: A request's stream brings its response.
  fix: Keep the stream open until the response is written.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST https://www.jsonrpc.org/specification#response_object
  transports: [http]

http.stream-ends:
  says: A request's stream ends after its response.
  fix: Close the stream once the response is written.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#sending-messages-to-the-server
    2026-07-28..: SHOULD basic/transports/streamable-http#receiving-messages
  transports: [http]

http.stream-related:
  says: What precedes the response on a request's stream belongs to that request.
  fix: Route progress and logs to their own request's stream, and change notifications to a listening stream.
  binds:
    2025-03-26..2025-11-25: SHOULD basic/transports#sending-messages-to-the-server
    2026-07-28..: MUST basic/transports/streamable-http#receiving-messages
  transports: [http]

http.no-buffering:
  says: An event stream comes with X-Accel-Buffering set to no.
  fix: "Add the header X-Accel-Buffering: no to streamed responses."
  binds:
    2026-07-28..: SHOULD basic/transports/streamable-http#receiving-messages
  transports: [http]

http.version-header:
  says: An invalid or unsupported MCP-Protocol-Version gets status 400.
  fix: Check the header on each request, and answer a version that you lack with 400.
  binds:
    2025-06-18..2025-11-25: MUST basic/transports#protocol-version-header
  transports: [http]

http.version-header-absent:
  says: A request without MCP-Protocol-Version is taken to be in the agreed revision, or else in 2025-03-26.
  fix: Fall back to the session's version, or to 2025-03-26, when the header is missing.
  binds:
    2025-06-18..2025-11-25: SHOULD basic/transports#protocol-version-header
  transports: [http]

http.unknown-method-status:
  says: An unknown method gets status 404.
  fix: Send error -32601 under status 404.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#protocol-version-header
  transports: [http]

http.unsupported-version-status:
  says: An unsupported version gets status 400.
  fix: Send error -32022 under status 400.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#protocol-version-header
  transports: [http]

http.missing-meta-status:
  says: A request that lacks a required _meta field gets status 400.
  fix: Send that error under status 400.
  binds:
    2026-07-28..: MUST basic#meta
  transports: [http]

http.missing-capability-status:
  says: A missing client capability gets status 400.
  fix: Send error -32021 under status 400, before any stream is opened.
  binds:
    2026-07-28..: MUST basic#meta
  transports: [http]

http.get-delete-refused:
  says: A server with only stateless revisions answers GET and DELETE with 405.
  fix: Answer GET and DELETE on the endpoint with 405.
  binds:
    2026-07-28..: SHOULD basic/transports/streamable-http#earlier-streamable-http-revisions
  transports: [http]

http.session-id-ignored:
  says: No stateless request is given a session id, and a server with no older revision ignores one.
  fix: Neither read, issue nor echo session ids.
  binds:
    2026-07-28..: SHOULD basic/transports/streamable-http#earlier-streamable-http-revisions
  transports: [http]

http.last-event-id-ignored:
  says: A server with only stateless revisions ignores Last-Event-ID.
  fix: Serve the request as if the header were absent.
  binds:
    2026-07-28..: SHOULD basic/transports/streamable-http#earlier-streamable-http-revisions
  transports: [http]
