scenarios:
  - id: server-session-lifecycle
    title: A session accepts its initialized notification, and is gone after DELETE
    validates-schema: false
    reported-as: server-session-initialized-accepted
    needs: {revisions: handshake, transport: http, server: {session: true}, connection: fresh}
    steps:
      - {send: initialize, reported-as: server-session-lifecycle-error, expect: {result: {}}}
      - {notify: notifications/initialized, expect: {status: {$$min: 200, $$max: 299}}}
      - {http: DELETE, save: deleted}
      - {send: tools/list, save: after}
      - check: [$deleted, $after]
        reported-as: server-session-terminated-returns-404
        # Either DELETE got 405, or the request after it got 404.
        expect: {$$anyOf: [[{status: 405}, {}], [{}, {status: 404}]]}
        otherwise: a request in the deleted session did not get status 404

  - id: server-sse-polling
    title: A call whose stream closes early can be resumed
    validates-schema: false
    reported-as: server-sse-post-request
    needs: {revisions: handshake, transport: http, connection: own, tool: test_reconnection}
    steps:
      - send: tools/call
        params: {name: test_reconnection, arguments: {}}
        expect: {status: 200, $$not: {result: {isError: true}}}
