# Where no response can come, `wait` is short, so that a client which only runs into its own timeout is noticed.
client-scenarios:
  - id: error-response
    title: A call ends when it gets a JSON-RPC error
    checks: client.failures.ends
    mock:
      - on: tools/call
        error: {code: -32603, message: Failed, data: $mock.word}
    expect: {outcome: failed}
    otherwise: tools/call got error -32603, and the client did not end

  - id: http-error
    title: A call ends with an error when it gets an HTTP error
    checks: client.failures.ends
    needs: {transport: http}
    wait: 4
    each:
      refusal:
        - {label: HTTP 500 with text, status: 500, type: text/plain, body: Internal Server Error}
        - {label: HTTP 400 with JSON, status: 400, type: application/json, body: '{"detail": "Bad Request"}'}
    mock:
      - on: tools/call
        status: $refusal.status
        headers: {Content-Type: $refusal.type}
        body: $refusal.body
    expect: {outcome: failed}
    otherwise: tools/call got this response, and the client did not end with an error

  - id: dead-stream
    title: A call ends with an error when its stream ends without a response
    checks: client.failures.ends
    needs: {transport: http}
    wait: 4
    each:
      end: [close, abort]
    mock:
      - {on: tools/call, stream: {}, end: $end}
    expect: {outcome: failed}
    otherwise: the stream of tools/call ended without a response or an event id, and the client did not end with an error

  - id: server-exits
    title: A call ends with an error when the server exits
    checks: client.failures.ends
    needs: {transport: stdio}
    wait: 4
    mock:
      - {on: tools/call, end: abort}
    expect: {outcome: failed}
    otherwise: the server exited during tools/call, and the client did not end with an error

  - id: cancels
    title: A request that times out is cancelled
    checks: client.failures.cancels
    needs: {revisions: handshake}
    wait: 12
    mock:
      - {on: tools/call, stream: {}, end: never}
    only-if: {outcome: {$$not: hung}}
    if-not: the client was still waiting for a response; --mcp-soak=SECONDS waits longer for its timeout
    expect: {then: {$$contains: notifications/cancelled}}
    otherwise: tools/call got no response, and the client gave up without sending notifications/cancelled

  - id: cancels-on-stdio
    title: On stdio a stateless request that times out is cancelled
    checks: client.failures.cancels
    needs: {revisions: stateless, transport: stdio}
    wait: 12
    mock:
      - {on: tools/call, end: never}
    only-if: {outcome: {$$not: hung}}
    if-not: the client was still waiting for a response; --mcp-soak=SECONDS waits longer for its timeout
    expect: {then: {$$contains: notifications/cancelled}}
    otherwise: tools/call got no response, and the client gave up without sending notifications/cancelled
