client-scenarios:
  - id: json-response
    title: The client reads a response that is one JSON object
    checks: client.http.both-responses
    needs: {launch: shared}
    mock:
      - stream: false
    expect: {outcome: succeeded}
    otherwise: the client did not read responses of type application/json

  - id: sse-response
    title: The client reads a response that is an SSE stream
    checks: client.http.both-responses
    needs: {launch: shared}
    mock:
      - stream: {}
    expect: {outcome: succeeded}
    otherwise: the client did not read responses of type text/event-stream

  - id: type-parameters
    title: Content-Type may have parameters
    checks: client.http.both-responses
    implied-by: [client/http/json-response, client/http/sse-response]
    needs: {launch: shared}
    each:
      type: [{label: application/json, stream: false}, {label: text/event-stream, stream: {}}]
    mock:
      - {stream: $type.stream, type-parameters: "; charset=utf-8"}
    expect: {outcome: succeeded}
    otherwise: the client did not read a response whose Content-Type ends in "; charset=utf-8"

  - id: chunked-json
    title: A JSON response may come in several chunks
    checks: client.http.both-responses
    implied-by: [client/http/json-response]
    needs: {launch: shared}
    mock:
      - {stream: false, split: true}
    expect: {outcome: succeeded}
    otherwise: the client did not read a JSON body that came in chunks, without Content-Length

  - id: header-case
    title: The names of response headers may have any letter case
    checks: client.http.header-case
    implied-by: [client/sessions/id]
    needs: {launch: shared}
    each:
      case: [lower, upper]
    mock:
      - header-case: $case
    # The client began with a request of either era.
    assume:
      $$anyOf:
        - methods: {$$contains: {$$anyOf: [initialize, server/discover]}}
        - requests: {$$every: {$$every: {headers: {mcp-protocol-version: "2026-07-28"}}}}
    expect:
      outcome: succeeded
      requests:
        tools/call:
          $$every:
            $$anyOf:
              # The call has the session id, or is stateless and needs none.
              - headers: {mcp-session-id: {$$exists: true}}
              - params: {_meta: {io.modelcontextprotocol/protocolVersion: {$$exists: true}}}
              - headers: {mcp-protocol-version: "2026-07-28"}
    otherwise: the client missed Content-Type or Mcp-Session-Id in this letter case

  - id: accepted
    title: The empty 202 for a notification may have any Content-Type
    checks: client.http.accepted
    needs: {launch: shared}
    each:
      type: [text/plain, application/json]
    mock:
      - on: notifications/initialized
        status: 202
        headers: {Content-Type: $type}
        body: ""
    expect: {outcome: succeeded}
    otherwise: notifications/initialized got an empty 202 with this Content-Type, and the client's task did not succeed

  - id: no-get-stream
    title: A server may offer no GET stream
    checks: client.basics.call
    needs: {revisions: handshake, transport: http, launch: shared}
    mock:
      - {on: GET, status: 405}
    only-if: {methods: {$$contains: GET}}
    if-not: the client opens no GET stream
    expect: {outcome: succeeded}
    otherwise: GET got HTTP 405, which only says that the server offers no stream there, and the client's task did not succeed

  - id: refused-get-not-repeated
    title: The client does not keep asking for a GET stream that is refused
    checks: client.basics.limits
    needs: {revisions: handshake, transport: http}
    mock:
      - {on: GET, status: 405}
      - {on: tools/call, delay: 0.4}
    only-if: {methods: {$$contains: GET}}
    if-not: the client opens no GET stream
    expect: {requests: {GET: {$$size: {$$max: 10}}}}
    otherwise: GET got HTTP 405, and the client sent it more than 10 times while it waited for its call

  - id: idle-get-stream
    title: A GET stream may stay open and silent
    checks: client.basics.call
    needs: {revisions: handshake, transport: http, launch: shared}
    mock:
      - {on: GET, status: 200, stream: {}}
    only-if: {methods: {$$contains: GET}}
    if-not: the client opens no GET stream
    expect: {outcome: succeeded}
    otherwise: the GET stream stayed open without an event, and the client did not finish its task and exit

  - id: connection-close
    title: A server may close the connection after each response
    checks: client.http.connection-close
    needs: {launch: shared}
    mock:
      - headers: {Connection: close}
    expect: {outcome: succeeded}
    otherwise: "each response had Connection: close, and the client's task did not succeed"

  - id: gzip
    title: A client that accepts gzip decodes it
    checks: client.http.gzip
    implied-by: [client/http/json-response]
    mock:
      - when: &accepts-gzip {headers: {accept-encoding: {$$matches: '(?i)gzip(?!\s*;)'}}}
        stream: false
        gzip: true
    only-if: {requests: {$$contains: {$$contains: *accepts-gzip}}}
    if-not: the client does not ask for gzip
    expect: {outcome: succeeded}
    otherwise: its Accept-Encoding listed gzip, and the client did not read a response in it
