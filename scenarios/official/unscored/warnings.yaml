# The checks that only warn.
scenarios:
  - id: server-session-lifecycle:server-session-delete-accepted
    needs: {revisions: handshake, transport: http, server: {session: true}, connection: fresh}
    steps:
      - {send: initialize}
      - {http: DELETE, expect: {status: {$$anyOf: [{$$min: 200, $$max: 299}, 404, 405]}}}

  - id: server-sse-polling:polling
    needs: {revisions: handshake, transport: http, connection: own, tool: test_reconnection}
    steps:
      - send: tools/call
        params: {name: test_reconnection, arguments: {}}
        save: server-sse-disconnect-resume
        expect: {answered: true}
      - check: $server-sse-disconnect-resume
        save: server-sse-priming-event
        expect: {events: {$$first: {id: {$$exists: true}}}}
      - check: $server-sse-disconnect-resume
        save: server-sse-retry-field
        expect: {events: {$$contains: {retry: {$$exists: true}}}}

  - id: http-header-validation:sep-2243-server-reject-error-code
    needs: {revisions: stateless, transport: http}
    each: {headers: [{Mcp-Method: prompts/list}, {Mcp-Name: another_tool}]}
    steps:
      - {send: tools/call, params: {name: test_simple_text}, headers: $headers, expect: {error: {code: -32020}}}
