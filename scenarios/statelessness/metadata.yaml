scenarios:
  - id: any-request-first
    title: Any request is served as the first on its connection
    checks: statelessness.no-handshake
    needs: {connection: fresh}
    each: {request: first-requests}
    steps:
      - {send: $request.method, params: $request.params, expect: {result: {}}}

  - id: client-info-optional
    title: A request without clientInfo is served
    checks: statelessness.client-info-optional
    each: {request: requests}
    steps:
      - {send: $request.method, params: $request.params, meta: {clientInfo: $$omit}, expect: {result: {}}}

  - id: capabilities-required
    title: A request without client capabilities is refused with -32602, also after good ones
    checks: statelessness.meta-required
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        meta: {clientCapabilities: $$omit}
        expect: &invalid {error: {code: -32602}}

  - id: retry-meta-checked
    title: A retry does not borrow the version or the capabilities of its first round
    checks: [statelessness.meta-required, handshake.unsupported-version]
    implied-by: [statelessness/capabilities-required, handshake/unsupported-version]
    each:
      flow: private-flows
      meta: [{clientCapabilities: $$omit}, {protocolVersion: 2099-01-01}]
    steps:
      - {send: $flow.method, params: $flow.params, assume: {result: {resultType: input_required}}, save: asked}
      # The state may be bound to what the first round declared, and neither error is said to win.
      - {send: $flow.method, params: $asked.retry, meta: $meta, expect: {error: {}}}

  - id: meta-required-over-http
    title: A request without a required field of _meta is refused, first and after a good one
    checks: statelessness.meta-required
    implied-by: statelessness/capabilities-required
    needs: {transport: http, connection: fresh}
    each:
      meta: [$$omit, {protocolVersion: $$omit}, {clientCapabilities: $$omit}]
    steps:
      - &lacking
        send: $server.probe
        meta: $meta
        # The version header then matches nothing in the body, and neither error is said to win.
        expect: &refused {error: {code: {$$anyOf: [-32602, -32020]}}}
        otherwise: _meta lacks a required field, which calls for error -32602
      - &good {send: $server.probe, assume: {result: {}}}
      - *lacking

  - id: version-required-over-http
    title: Each method refuses a request without a protocol version
    checks: statelessness.meta-required
    implied-by: [statelessness/capabilities-required, statelessness/meta-required-over-http]
    needs: {transport: http}
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        meta: {protocolVersion: $$omit}
        expect: *refused
        otherwise: _meta has no protocol version, which calls for error -32602

  - id: version-required-on-stdio
    title: A server without a handshake refuses a request without a protocol version with -32602
    checks: statelessness.meta-required
    implied-by: statelessness/capabilities-required
    needs: {transport: stdio, server: {handshakes: false}, alone: true}
    each: {request: requests}
    steps:
      - {send: $request.method, params: $request.params, meta: {protocolVersion: $$omit}, expect: *invalid}
      - {send: $request.method, params: $request.params, meta: $$omit, expect: *invalid}

  - id: meta-not-carried
    title: A request without a protocol version is not served in that of the one before it
    checks: [statelessness.no-carried-context, statelessness.meta-required]
    implied-by: statelessness/capabilities-required
    needs: {transport: stdio, server: {handshakes: true}, alone: true}
    each: {request: requests}
    steps:
      # It may be taken for a request of the handshake era, whose results have no type.
      - send: $request.method
        params: $request.params
        meta: {protocolVersion: $$omit}
        expect: &not-stateless
          result: {$$anyOf: [{$$exists: false}, {resultType: {$$exists: false}}]}
        otherwise: it was served as stateless, though _meta has no protocol version
      - send: $request.method
        params: $request.params
        meta: $$omit
        expect: *not-stateless
        otherwise: it was served as stateless, though it has no _meta

  - id: version-not-carried
    title: An unsupported version neither rides on the request before it nor spoils the one after
    checks: statelessness.no-carried-context
    implied-by: handshake/unsupported-version
    needs: {alone: true, connection: own}
    steps:
      - *good
      - send: $server.probe
        meta: {protocolVersion: "2099-01-01"}
        expect: {error: {code: -32022}}
        otherwise: after a good request, the unsupported version 2099-01-01 is not refused with -32022
      - {send: $server.probe, expect: {result: {}}, otherwise: the refused version has stayed with the server}

  - id: log-level-not-carried
    title: A log level holds for its own request alone
    checks: statelessness.no-carried-context
    implied-by: logging/opt-in
    needs: {connection: own}
    each: {request: likely-loggers}
    steps:
      - {send: $request.method, params: $request.params, meta: {logLevel: debug}, assume: {result: {}}}
      - send: $request.method
        params: $request.params
        expect:
          notifications: {$$every: {method: {$$not: notifications/message}}}
        otherwise: it logged without a level, after a request that had one

  - id: identity-not-carried
    title: A request does not inherit the clientInfo of the one before it
    checks: statelessness.no-carried-context
    needs: {alone: true, connection: own}
    each: {tool: identity-tools}
    steps:
      - send: tools/call
        params: $tool.params
        meta: {clientInfo: {name: earlier-client, version: "1"}}
        assume: {result: {content: {$$contains: {text: {$$contains: earlier-client}}}}}
        save: earlier
      # A tool that reports on past clients is left out.
      - check: $earlier.result.content
        assume: {$$not: {$$contains: {text: {$$contains: $tool.client}}}}
      - send: tools/call
        params: $tool.params
        meta: {clientInfo: $$omit}
        expect:
          $$not: {result: {content: {$$contains: {text: {$$contains: earlier-client}}}}}
        otherwise: it names the client of the request before it

  - id: id-reuse
    title: An id can be used again once its request is answered
    checks: statelessness.id-reuse
    needs: {connection: own}
    steps:
      - {send: $server.probe, envelope: {id: used-twice}, assume: {result: {}}}
      - {send: $server.probe, envelope: {id: used-twice}, expect: {result: {}}}

  - id: removed-methods
    title: Methods of the handshake era are unknown to a stateless request
    checks: statelessness.removed-methods
    implied-by: errors/unknown-method
    needs: {alone: true}
    each:
      request:
        - {label: ping, params: {}}
        - {label: logging/setLevel, params: {level: emergency}}
        - {label: resources/subscribe, params: {uri: "test://example.invalid/1"}}
        - {label: resources/unsubscribe, params: {uri: "test://example.invalid/1"}}
    steps:
      - send: $request.label
        params: $request.params
        expect:
          # Nothing says whether such a method mirrors its URI in Mcp-Name, or which is checked first.
          $$anyOf: [{error: {code: -32601}}, {error: {code: -32020}, sent: {params: {uri: {$$exists: true}}}}]
        otherwise: this revision has no such method, which calls for error -32601
