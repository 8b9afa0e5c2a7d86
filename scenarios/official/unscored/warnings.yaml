# The checks that only warn.
scenarios:
  - id: server-session-lifecycle
    reported-as: server-session-delete-accepted
    only-warns: true
    needs: {revisions: handshake, transport: http, server: {session: true}, connection: fresh}
    steps:
      - {send: initialize}
      - {http: DELETE, expect: {status: {$$anyOf: [{$$min: 200, $$max: 299}, 404, 405]}}}

  - id: server-sse-polling
    only-warns: true
    needs: {revisions: handshake, transport: http, connection: own, tool: test_reconnection}
    steps:
      - send: tools/call
        params: {name: test_reconnection, arguments: {}}
        reported-as: server-sse-disconnect-resume
        save: called
        expect: {answered: true}
      - check: $called
        reported-as: server-sse-priming-event
        expect: {events: {$$first: {id: {$$exists: true}}}}
      - check: $called
        reported-as: server-sse-retry-field
        expect: {events: {$$contains: {retry: {$$exists: true}}}}

  - id: http-header-validation
    reported-as: sep-2243-server-reject-error-code
    only-warns: true
    needs: {revisions: stateless, transport: http}
    each: {headers: [{Mcp-Method: prompts/list}, {Mcp-Name: another_tool}]}
    steps:
      - {send: tools/call, params: {name: test_simple_text}, headers: $headers, expect: {error: {code: -32020}}}
