# A rule judges whether a notification was answered.

scenarios:
  - id: extra-members
    title: Unknown keys in _meta are ignored
    checks: messages.extra-members
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        meta:
          com.example/unknown: {nested: [1, null, "é"]}
          traceparent: 00-5f1c2a7be3d94c608a1b2c3d4e5f6071-1a2b3c4d5e6f7081-01
        expect: {result: {}}
        otherwise: its _meta has a traceparent and an unknown key

  - id: unknown-capabilities
    title: Unknown client capabilities and extensions are ignored
    checks: messages.extra-members
    needs: {revisions: stateless}
    steps:
      - send: $server.probe
        meta:
          clientCapabilities:
            extensions: {com.example/unknown: {}}
            experimental: {unknown: {}}
            com.example/unknown: {}
        expect: {result: {}}
        otherwise: it declares unknown capabilities and extensions

  - id: unknown-notifications
    title: The server goes on after notifications that it has no use for
    checks: jsonrpc.survives-bad-input
    needs: {alone: true}
    steps:
      - notify: notifications/no-such-thing
      - notify: no/such-method
        params: {some: value}
      - notify: notifications/progress
        params: {progressToken: long-finished, progress: 1}
      - send: $server.probe
        expect: {result: {}}
        otherwise: it followed unknown notifications

  - id: requests-without-ids
    title: The server goes on after a request's method comes as a notification
    checks: jsonrpc.survives-bad-input
    implied-by: messages/unknown-notifications
    needs: {alone: true}
    each: {request: requests}
    steps:
      - notify: $request.method
        params: $request.params
        meta: $server.meta
      - send: $server.probe
        expect: {result: {}}
        otherwise: it followed a request without an id

  - id: roots-changed
    title: The server goes on after the client's roots have changed
    checks: jsonrpc.survives-bad-input
    needs: {revisions: handshake, alone: true}
    steps:
      - notify: notifications/roots/list_changed
      - send: $server.probe
        expect: {result: {}}
        otherwise: it followed notifications/roots/list_changed

  - id: stray-response
    title: The server goes on after a response to a request that it does not know
    checks: jsonrpc.survives-bad-input
    # Elsewhere nothing tells whether an error that follows is an answer to it.
    needs: {revisions: handshake, transport: http, alone: true}
    steps:
      - raw: {jsonrpc: "2.0", id: long-finished, result: {}}
      - send: $server.probe
        expect: {result: {}}
        otherwise: it followed a response to an unknown request
