scenarios:
  - id: server-initialize
    title: The handshake completes, and a session id is visible ASCII
    needs: {revisions: handshake}
    steps:
      - check: $server.introduction
        expect: {protocolVersion: {$$type: string}}

  - id: server-initialize
    reported-as: server-session-id-visible-ascii
    needs: {revisions: handshake, server: {session: true}, connection: fresh}
    steps:
      - send: initialize
        expect:
          headers: {mcp-session-id: {$$not: {$$matches: "[^!-~]"}}}

  - id: ping
    title: ping has an empty result
    needs: {revisions: handshake}
    steps:
      - send: ping
        expect: {result: {$$equals: {}}}

  - id: logging-set-level
    title: logging/setLevel has an empty result
    needs: {revisions: handshake, connection: own}
    steps:
      - send: logging/setLevel
        params: {level: info}
        expect: {result: {$$equals: {}}}

  - id: server-sse-multiple-streams
    title: Three requests are accepted at once
    validates-schema: false
    reported-as: server-accepts-multiple-post-streams
    needs: {transport: http}
    steps:
      - {send: tools/list, start: first}
      - {send: tools/list, start: second}
      - {send: tools/list, start: third}
      - {wait: first, save: first}
      - {wait: second, save: second}
      - {wait: third, save: third}
      - check: [$first, $second, $third]
        expect: {$$every: &accepted {status: {$$min: 200, $$max: 299}}}

  # The official suite only warns of this, but then has nothing that succeeded, which costs the scenario its point.
  - id: server-sse-multiple-streams
    reported-as: server-sse-multiple-streams-session
    needs: {revisions: handshake, transport: http}
    steps:
      - check: $server
        expect: {session: true}

  - id: dns-rebinding-protection
    title: A server on localhost refuses a foreign Host and Origin, and accepts its own
    validates-schema: false
    reported-as: localhost-host-rebinding-rejected
    needs: {revisions: stateless, transport: http}
    steps:
      - &on-localhost
        check: $server.host
        expect: {$$matches: '^(?i:localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?$'}
      - send: server/discover
        headers: &foreign {Host: rebinding.invalid, Origin: "http://rebinding.invalid"}
        expect: &refused {status: {$$min: 400, $$max: 499}}

  - id: dns-rebinding-protection
    reported-as: localhost-host-rebinding-rejected
    needs: &new-session {revisions: handshake, transport: http, connection: fresh}
    steps:
      - *on-localhost
      - {send: initialize, headers: *foreign, expect: *refused}

  - id: dns-rebinding-protection
    reported-as: localhost-host-valid-accepted
    needs: {revisions: stateless, transport: http}
    steps:
      - *on-localhost
      - send: server/discover
        headers: &own {Origin: $server.origin}
        expect: *accepted

  - id: dns-rebinding-protection
    reported-as: localhost-host-valid-accepted
    needs: *new-session
    steps:
      - *on-localhost
      - {send: initialize, headers: *own, expect: *accepted}
      - {notify: notifications/initialized, headers: *own, expect: *accepted}
