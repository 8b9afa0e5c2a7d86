# The mock is a server of the handshake era, which refuses the client's stateless request as deployed servers do.
client-scenarios:
  - id: stdio-fallback
    title: The client falls back to initialize whatever the error's code
    checks: client.versions.stdio-fallback
    server: handshake
    each:
      code: [-32601, -32602, -32600, -32000]
    mock:
      - when: {params: {_meta: {io.modelcontextprotocol/protocolVersion: "2026-07-28"}}}
        error: {code: $code, message: Not initialized}
    only-if: {then: {$$contains: initialize}}
    if-not: the client speaks only the stateless era
    expect: {then: {$$contains: initialize}}
    otherwise: the client falls back to initialize after other errors, but not after this one

  - id: silent-server
    title: The client falls back to initialize when its probe gets no response
    checks: client.versions.stdio-fallback
    server: handshake
    wait: 12
    each:
      reply:
        - {label: an error, error: {code: -32601, message: Not initialized}, end: $$omit}
        - {label: no response, error: $$omit, end: never}
    mock:
      - when: {params: {_meta: {io.modelcontextprotocol/protocolVersion: "2026-07-28"}}}
        error: $reply.error
        end: $reply.end
    only-if: {then: {$$contains: initialize}}
    if-not: the client speaks only the stateless era
    assume: {outcome: {$$not: hung}}
    expect: {then: {$$contains: initialize}}
    otherwise: the client falls back to initialize after an error, but gave up when its probe timed out

  - id: http-fallback
    title: The client falls back to initialize however an older server refuses it
    checks: client.versions.http-fallback
    server: handshake
    each:
      refusal:
        - {label: HTTP 400 with error -32000, status: 400, error: {code: -32000, message: No session}}
        - {label: HTTP 400 with error -32600, status: 400, error: {code: -32600, message: No session}}
        - {label: HTTP 400 with no body, status: 400, error: $$omit}
        - {label: HTTP 404 with no body, status: 404, error: $$omit}
        - {label: HTTP 200 with error -32601, status: 200, error: {code: -32601, message: Method not found}}
    mock:
      - when: {params: {_meta: {io.modelcontextprotocol/protocolVersion: "2026-07-28"}}}
        status: $refusal.status
        error: $refusal.error
    only-if: {then: {$$contains: initialize}}
    if-not: the client speaks only the stateless era
    expect: {then: {$$contains: initialize}}
    otherwise: the client falls back to initialize after other refusals, but not after this one

  - id: remembers-era
    title: Having fallen back, the client stays in the handshake era
    checks: client.versions.remembers-era
    server: handshake
    only-if: {methods: {$$contains: initialize}}
    if-not: the client speaks only the stateless era
    assume: {called: true}
    expect:
      requests:
        tools/call:
          $$every:
            $$not: {params: {_meta: {io.modelcontextprotocol/protocolVersion: "2026-07-28"}}}
    otherwise: after initialize, its tools/call still named 2026-07-28 in _meta
