scenarios:
  - id: client-info-optional
    title: A request without clientInfo is served
    checks: statelessness.client-info-optional
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        meta: {clientInfo: $$omit}
        expect: {result: {}}
        otherwise: it is served when _meta has clientInfo

  - id: capabilities-required
    title: A request without client capabilities is refused with -32602, also after good ones
    checks: statelessness.meta-required
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        meta: {clientCapabilities: $$omit}
        expect: {error: {code: -32602}}
        otherwise: _meta has no clientCapabilities, which calls for error -32602

  - id: meta-required-over-http
    title: A request without a required field of _meta is refused, first and after a good one
    checks: statelessness.meta-required
    implied-by: statelessness/capabilities-required
    needs: {transport: http, connection: fresh}
    each:
      meta: [$$omit, {protocolVersion: $$omit}, {clientCapabilities: $$omit}]
    steps:
      # The version header then matches nothing in the body (-32020), and neither error is said to win.
      - {send: $server.probe, meta: $meta, expect: {error: {code: {$$anyOf: [-32602, -32020]}}}}
      - {send: $server.probe, assume: {result: {}}}
      - send: $server.probe
        meta: $meta
        expect: {error: {code: {$$anyOf: [-32602, -32020]}}}
        otherwise: _meta lacks the protocol version or the capabilities, which calls for error -32602 after a good request too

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
        expect: {error: {code: {$$anyOf: [-32602, -32020]}}}
        otherwise: _meta has no protocol version, which calls for error -32602

  - id: version-required-on-stdio
    title: A server without a handshake refuses a request without a protocol version with -32602
    checks: statelessness.meta-required
    implied-by: statelessness/capabilities-required
    needs: {transport: stdio, server: {handshakes: false}, alone: true}
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        meta: {protocolVersion: $$omit}
        expect: {error: {code: -32602}}
        otherwise: _meta has no protocol version, which calls for error -32602
      - {send: $request.method, params: $request.params, meta: $$omit, expect: {error: {code: -32602}}}

  - id: version-not-carried
    title: An unsupported version is refused after a good request, and does not affect the next
    checks: statelessness.no-carried-context
    implied-by: handshake/unsupported-version
    needs: {alone: true, connection: own}
    steps:
      - {send: $server.probe, assume: {result: {}}}
      - send: $server.probe
        meta: {protocolVersion: "2099-01-01"}
        expect: {error: {code: -32022}}
        otherwise: after a good request, the unsupported version 2099-01-01 is not refused with -32022
      - {send: $server.probe, expect: {result: {}}, otherwise: the refused version has stayed with the server}

  - id: id-reuse
    title: An id can be used again once its request is answered
    checks: statelessness.id-reuse
    needs: {connection: own}
    steps:
      - {send: $server.probe, envelope: {id: used-twice}, assume: {result: {}}}
      - {send: $server.probe, envelope: {id: used-twice}, expect: {result: {}}, otherwise: its id was used before}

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
          # The suite sends no Mcp-Name with these. A server that expects the URI there may answer -32020 first.
          $$anyOf: [{error: {code: -32601}}, {error: {code: -32020}, sent: {params: {uri: {$$exists: true}}}}]
        otherwise: this revision has no such method, which calls for error -32601
