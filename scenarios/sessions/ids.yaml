scenarios:
  - id: id-accepted
    title: The session id is found under a header name in any letter case
    checks: sessions.id-accepted
    needs: {server: {session: true}, connection: fresh}
    steps:
      - {send: initialize, assume: {result: {}}, save: opened}
      - {notify: notifications/initialized}
      - {send: $server.probe, assume: {result: {}}}
      - send: $server.probe
        headers: {mcp-session-id: $opened.headers.mcp-session-id}
        expect: {result: {}}
        otherwise: the header is spelled mcp-session-id
      - send: $server.probe
        headers: {MCP-SESSION-ID: $opened.headers.mcp-session-id}
        expect: {result: {}}
        otherwise: the header is spelled MCP-SESSION-ID

  - id: id-required
    title: A request without the session id is served, or gets status 400
    checks: sessions.id-required
    implied-by: sessions/get
    needs: {server: {session: true}}
    steps:
      - send: $server.probe
        headers: {Mcp-Session-Id: $$omit}
        expect: {$$anyOf: [{status: 400}, {result: {}}]}
        otherwise: it lacks a session id, which calls for status 400
      - notify: notifications/no-such-thing
        headers: {Mcp-Session-Id: $$omit}
        expect: {status: {$$not: 404, $$max: 499}}
        otherwise: it lacks a session id, which calls for status 400
      - http: GET
        headers: {Mcp-Session-Id: $$omit}
        expect: {status: {$$not: 404, $$max: 499}}
        otherwise: it lacks a session id, which calls for status 400

  - id: ended
    title: Every request in a deleted session gets status 404
    checks: sessions.ended
    needs: {server: {session: true}, connection: fresh}
    steps:
      - {send: initialize, assume: {result: {}, headers: {mcp-session-id: {$$exists: true}}}}
      - {notify: notifications/initialized}
      - {http: DELETE, assume: {status: {$$anyOf: [200, 202, 204]}}, save: deleted}
      - {send: $server.probe, save: after}
      - check: [$deleted, $after]
        assume: {$$not: [{status: 202}, {result: {}}]}  # not both
        otherwise: DELETE got status 202, so the session need not have ended yet
      - send: tools/list
        expect: {status: 404}
        otherwise: its session was deleted, which calls for status 404
      - check: $after
        expect: {status: 404}
        otherwise: the first request after DELETE did not get status 404
      - notify: notifications/roots/list_changed
        expect: {status: 404}
        otherwise: its session was deleted, which calls for status 404
      - raw: {jsonrpc: "2.0", id: long-finished, result: {}}
        expect: {status: 404}
        otherwise: its session was deleted, which calls for status 404
      - http: GET
        expect: {status: {$$anyOf: [404, 405]}}
        otherwise: its session was deleted, which calls for status 404
      - http: DELETE
        expect: {status: 404}
        otherwise: its session was deleted, which calls for status 404

  - id: unknown
    title: A session id that was never issued gets status 404
    checks: sessions.unknown
    implied-by: sessions/ended
    needs: {server: {session: true}}
    steps:
      - send: $server.probe
        headers: {Mcp-Session-Id: 6f1c2a90-53be-4d07-9a44-0c8e7b21d5f3}
        expect: {status: 404}
        otherwise: its session id is unknown, which calls for status 404
