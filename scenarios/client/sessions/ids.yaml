# The rules client/sessions/id and no-invented-id judge the header of each request.
client-scenarios:
  - id: any-characters
    title: A session id may be long, and hold any visible ASCII
    checks: client.sessions.id
    needs: {launch: shared}
    each:
      id:
        - {label: 32 hexadecimal digits, given: $mock.session}
        - {label: punctuation and both letter cases, given: "AbC+/=%41:;,\"'~.${mock.session}=="}
        - label: 288 characters
          given: "${mock.session}${mock.session}${mock.session}${mock.session}${mock.session}${mock.session}\
            ${mock.session}${mock.session}${mock.session}"
    mock:
      - on: initialize
        headers: {Mcp-Session-Id: $id.given}
    only-if: {requests: {tools/call: {$$contains: {headers: {mcp-session-id: {$$exists: true}}}}}}
    if-not: the client's tools/call never has a session id
    expect:
      requests:
        tools/call:
          $$contains:
            headers:
              mcp-session-id: {$$matches: "^([0-9a-f]{32}|AbC[+]/=%41:;,\"'~[.][0-9a-f]{32}==|[0-9a-f]{288})$"}
      outcome: succeeded
    otherwise: the session id was of this form, and the client dropped it, changed it or failed

  - id: none
    title: A server may give no session id
    checks: client.sessions.optional
    needs: {launch: shared}
    mock:
      - on: initialize
        headers: {Mcp-Session-Id: $$omit}
    expect: {outcome: succeeded}
    otherwise: the response to initialize had no Mcp-Session-Id, and the client's task did not succeed

  - id: expiry
    title: After a 404 for its session, the client starts a new one
    checks: client.sessions.expiry
    each:
      refusal:
        - {label: tools/call with a JSON-RPC error, on: tools/call, error: {code: -32001, message: Session not found}}
        - {label: tools/list with no body, on: tools/list, error: $$omit}
    mock:
      - {on: $refusal.on, nth: 1, status: 404, error: $refusal.error}
    expect: {then: {$$contains: initialize}}
    otherwise: the request got HTTP 404 for its session, and the client sent no new initialize

  - id: bounded-renewal
    title: The client gives up when each new session gets a 404
    checks: client.basics.limits
    needs: {revisions: handshake, transport: http}
    mock:
      - {on: tools/call, nth: {$$max: 25}, status: 404}
    wait: 4
    only-if: {then: {$$contains: initialize}}
    if-not: the client starts no new session
    expect: {requests: {tools/call: {$$size: {$$max: 25}}}}
    otherwise: tools/call got HTTP 404 in each session, and the client was still starting new ones after 25

  - id: delete
    title: The client ends its session with DELETE
    checks: client.sessions.delete
    assume: {outcome: {$$not: hung}}
    expect: {methods: {$$contains: DELETE}}
    otherwise: the client left its session without a DELETE

  - id: delete-refused
    title: A server may refuse DELETE
    checks: client.sessions.delete
    needs: {launch: shared}
    mock:
      - {on: DELETE, status: 405}
    only-if: {methods: {$$contains: DELETE}}
    if-not: the client sends no DELETE
    expect: {outcome: succeeded}
    otherwise: DELETE got HTTP 405, and the client's task did not succeed
