scenarios:
  - id: get-delete-refused
    title: A server with only stateless revisions answers GET and DELETE with 405
    checks: http.get-delete-refused
    needs: {server: {handshakes: false}}
    each:
      verb: [GET, DELETE]
    steps:
      - http: $verb
        headers: {Mcp-Method: $$omit}
        expect: {status: 405}

  - id: session-id-ignored
    title: A server with only stateless revisions ignores Mcp-Session-Id
    checks: http.session-id-ignored
    needs: {server: {handshakes: false}}
    steps:
      - send: $server.probe
        headers: {Mcp-Session-Id: 6f1c2a90-53be-4d07-9a44-0c8e7b21d5f3}
        expect: {result: {}}
        otherwise: it has an Mcp-Session-Id, which this revision ignores

  - id: last-event-id-ignored
    title: A server with only stateless revisions ignores Last-Event-ID
    checks: http.last-event-id-ignored
    needs: {server: {handshakes: false}}
    steps:
      - send: $server.probe
        headers: {Last-Event-ID: "1"}
        expect: {result: {}}
        otherwise: it has a Last-Event-ID, which this revision ignores
