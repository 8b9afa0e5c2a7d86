# The mock holds back its response until the client has answered.
client-scenarios:
  - id: ping
    title: A ping during a call is answered, whatever its id
    checks: client.requests.ping
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    each:
      ping:
        - {label: the id 0, id: 0}
        - {label: a string id of digits, id: "0042"}
        - {label: a string id, id: ping-1}
        - {label: a large negative id, id: -9007199254740991}
    mock:
      - on: tools/call
        stream: {}
        before:
          - {id: $ping.id, method: ping}
    expect:
      answers: {$$contains: {id: $ping.id, result: {}}}
      outcome: {$$not: hung}
    otherwise: the server's ping got no result with that id

  - id: early-ping
    title: A ping before the result of initialize is answered
    checks: client.requests.ping
    implied-by: [client/requests/ping]
    needs: {transport: stdio}
    mock:
      - on: initialize
        before:
          - {id: early, method: ping}
    expect: {answers: {$$contains: {id: early, result: {}}}}
    otherwise: the server sent a ping before its response to initialize, and got no result

  - id: same-id
    title: A server's request may have the id of the client's open request
    checks: client.requests.ping
    implied-by: [client/http/sse-response, client/requests/ping]
    mock:
      - on: tools/list
        nth: 1
        before:
          - {id: $request.id, method: ping}
    expect:
      answers: {$$contains: {result: {}}}
      outcome: succeeded
    otherwise: a ping had the id of the open tools/list, and the client did not answer it and go on

  - id: listening-stream
    title: A ping on the GET stream is answered
    checks: client.requests.ping
    implied-by: [client/requests/ping]
    needs: {transport: http}
    mock:
      - on: GET
        # Only in the session: a client need not answer before it has begun the handshake.
        when: {headers: {mcp-session-id: {$$exists: true}}}
        nth: 1
        stream: {}
        before:
          - {id: on-get, method: ping}
      - {on: tools/list, delay: 0.2}
    # An unanswered ping holds back the tool's result. So a client that got the result without answering had opened
    # its GET stream too late, or had closed it.
    only-if:
      methods: {$$contains: GET}
      $$anyOf: [{answers: {$$contains: {id: on-get}}}, {called: false}]
    if-not: the client keeps no GET stream open during its requests
    expect: {answers: {$$contains: {id: on-get, result: {}}}}
    otherwise: the ping on the GET stream got no result

  - id: unknown-method
    title: An unknown request gets error -32601
    checks: client.requests.unknown-method
    implied-by: [client/http/sse-response, client/requests/ping]
    mock:
      - on: tools/call
        nth: 1
        before:
          - {id: unknown, method: com.example/unknown, params: {}}
    expect: {answers: {$$contains: {id: unknown, error: {code: -32601}}}}
    otherwise: the server's request com.example/unknown did not get error -32601
