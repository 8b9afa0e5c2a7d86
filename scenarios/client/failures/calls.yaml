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

  - id: other-errors
    title: A call ends on a JSON-RPC error of any code and form
    checks: client.failures.ends
    implied-by: [client/failures/error-response, client/http/sse-response]
    wait: 4
    mock:
      - {on: tools/call, stream: {}, error: {code: 42, message: ""}}
    expect: {outcome: failed}
    otherwise: tools/call got an error with the code 42 and no data, over HTTP in a stream, and the client did not end with an error

  - id: http-error
    title: A call ends with an error when it gets an HTTP error
    checks: client.failures.ends
    needs: {transport: http}
    wait: 4
    each:
      refusal:
        - {label: HTTP 500 with text, status: 500, type: text/plain, body: Internal Server Error}
        - {label: HTTP 400 with JSON, status: 400, type: application/json, body: '{"detail": "Bad Request"}'}
        - label: HTTP 400 with an error that has no id
          status: 400
          type: application/json
          body: '{"jsonrpc": "2.0", "id": null, "error": {"code": -32600, "message": "Bad Request"}}'
        - {label: HTTP 503 with no body, status: 503, type: text/plain, body: ""}
        - {label: HTTP 200 with HTML, status: 200, type: text/html, body: <p>Sign in to this network</p>}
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
    if-not: &still-waiting the client was still waiting for a response; --mcp-soak=SECONDS waits longer for its timeout
    expect: {then: {$$contains: notifications/cancelled}}
    otherwise: tools/call got no response, and the client gave up without sending notifications/cancelled

  - id: initialize-not-cancelled
    title: An initialize that times out is not cancelled
    checks: client.failures.own-cancellations
    implied-by: [client/cancellation/open-requests]
    needs: {revisions: handshake}
    wait: 12
    mock:
      - {on: initialize, end: never}
    only-if: {outcome: {$$not: hung}}
    if-not: *still-waiting
    expect: {then: {$$not: {$$contains: notifications/cancelled}}}
    otherwise: initialize got no response, and the client sent notifications/cancelled

  - id: cancels-on-stdio
    title: On stdio a stateless request that times out is cancelled
    checks: client.failures.cancels
    needs: {revisions: stateless, transport: stdio}
    wait: 12
    mock:
      - {on: tools/call, end: never}
    only-if: {outcome: {$$not: hung}}
    if-not: *still-waiting
    expect: {then: {$$contains: notifications/cancelled}}
    otherwise: tools/call got no response, and the client gave up without sending notifications/cancelled
