# Most of these ask only for a refusal. The rule headers/mismatch-error judges its status and code.
scenarios:
  - id: version-required
    title: A request without MCP-Protocol-Version gets no result of this revision
    checks: headers.version-required
    implied-by: headers/method-matches
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        headers: {MCP-Protocol-Version: $$omit}
        expect:
          $$not: {result: {resultType: {$$exists: true}}}
        otherwise: it was served as stateless, though it has no MCP-Protocol-Version header

  - id: version-matches
    title: A version header that differs from the version in _meta is refused with -32020
    checks: headers.version-matches
    implied-by: headers/method-matches
    each:
      version:
        - {label: an older revision in the header, header: 2025-11-25, meta: {}}
        - {label: an unknown revision in the header, header: 2099-01-01, meta: {}}
        - {label: an older revision in _meta, header: 2026-07-28, meta: {protocolVersion: 2025-11-25}}
        - {label: an unknown revision in _meta, header: 2026-07-28, meta: {protocolVersion: 2099-01-01}}
    steps:
      - send: $server.probe
        meta: $version.meta
        headers: {MCP-Protocol-Version: $version.header}
        expect:
          $$anyOf:
            # One of the two versions may be unsupported as well, and either error may come first.
            - error: {code: {$$anyOf: [-32020, -32022]}}
            # A gateway need not send a JSON-RPC error.
            - {status: {$$min: 400, $$max: 499}, answered: false}
        otherwise: MCP-Protocol-Version differs from the version in _meta, which calls for error -32020

  - id: version-matches-on-calls
    title: A call, prompt or read whose version header differs from _meta is refused
    checks: headers.version-matches
    implied-by: [headers/version-matches, headers/method-matches]
    each: {request: named-requests}
    steps:
      - send: $request.method
        params: $request.params
        headers: {MCP-Protocol-Version: 2025-11-25}
        expect: {result: {$$exists: false}}
        otherwise: its MCP-Protocol-Version differs from the version in _meta

  - id: method-required
    title: A request without Mcp-Method is refused
    checks: headers.method-required
    implied-by: headers/method-matches
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        headers: {Mcp-Method: $$omit}
        expect: {result: {$$exists: false}}
        otherwise: it has no Mcp-Method header

  - id: listen-validated
    title: subscriptions/listen has its headers checked like any other request
    checks: [headers.method-required, headers.method-matches]
    implied-by: [headers/method-matches, headers/method-required]
    needs:
      capabilities: {$$contains: {listChanged: true}}
    each:
      flaw:
        - {label: no Mcp-Method, headers: {Mcp-Method: $$omit}}
        - {label: another Mcp-Method, headers: {Mcp-Method: server/discover}}
    steps:
      - send: subscriptions/listen
        params: {notifications: {toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true}}
        headers: $flaw.headers
        start: listen
        assume: {$$anyOf: [{ended: true}, {messages: {$$size: {$$min: 1}}}]}
        save: reply
      - check: $reply
        expect: {notifications: []}
        otherwise: subscriptions/listen was served, where it must be refused

  - id: name-required
    title: A call, prompt or read without Mcp-Name is refused
    checks: headers.name-required
    implied-by: [headers/name-matches, headers/method-matches]
    each: {request: named-requests}
    steps:
      - send: $request.method
        params: $request.params
        headers: {Mcp-Name: $$omit}
        expect: {result: {$$exists: false}}
        otherwise: it has no Mcp-Name header

  - id: retry-validated
    title: A retry that brings answers has its headers checked like any other request
    checks: [headers.name-matches, headers.method-matches, headers.version-matches]
    implied-by: [headers/name-matches, headers/method-matches, headers/version-matches-on-calls]
    each: {flow: flows}
    steps:
      - {send: $flow.method, params: $flow.params, assume: {result: {resultType: input_required}}, save: asked}
      - send: $flow.method
        params: $asked.retry
        headers: {Mcp-Name: mcp-conformance-other}
        expect: {result: {$$exists: false}}
        otherwise: the Mcp-Name of this retry differs from its body
      - send: $flow.method
        params: $asked.retry
        headers: {Mcp-Method: server/discover}
        expect: {result: {$$exists: false}}
        otherwise: the Mcp-Method of this retry differs from its body
      - send: $flow.method
        params: $asked.retry
        headers: {MCP-Protocol-Version: 2025-11-25}
        expect: {result: {$$exists: false}}
        otherwise: the MCP-Protocol-Version of this retry differs from its body

  - id: names-ignore-case
    title: Header names are recognized in any letter case
    checks: headers.names-ignore-case
    steps:
      - send: $server.probe
        headers: {mcp-protocol-version: $server.revision, mcp-method: $server.probe}
        expect: {result: {}}
        otherwise: its header names are in lower case
      - send: $server.probe
        headers: {MCP-PROTOCOL-VERSION: $server.revision, MCP-METHOD: $server.probe}
        expect: {result: {}}
        otherwise: its header names are in capitals

  - id: param-unknown-ignored
    title: An Mcp-Param header that no tool declares is ignored
    checks: headers.param-unknown-ignored
    each: {request: named-requests}
    steps:
      - send: $request.method
        params: $request.params
        headers: {Mcp-Param-Never-Declared: anything}
        expect: {result: {}}
        otherwise: it has an Mcp-Param header that no tool declares
