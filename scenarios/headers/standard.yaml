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
          # One of the two versions may be unsupported as well, and either error may come first.
          error: {code: {$$anyOf: [-32020, -32022]}}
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
        expect: &refusal
          result: {$$exists: false}

  - id: method-required
    title: A request without Mcp-Method is refused
    checks: headers.method-required
    implied-by: headers/method-matches
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        headers: {Mcp-Method: $$omit}
        expect: *refusal

  - id: method-matches
    title: An Mcp-Method that differs from the body's method is refused
    checks: headers.method-matches
    each: {request: wrong-method-headers}
    steps:
      - send: $request.method
        params: $request.params
        headers: $request.headers
        expect: *refusal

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
        expect: *refusal

  - id: name-matches
    title: An Mcp-Name that differs from the body's name or uri is refused
    checks: headers.name-matches
    implied-by: headers/method-matches
    each: {request: wrong-name-headers}
    steps:
      - send: $request.method
        params: $request.params
        headers: $request.headers
        expect: *refusal

  - id: retry-validated
    title: A retry that brings answers has its headers checked like any other request
    checks: [headers.name-matches, headers.method-matches, headers.version-matches]
    implied-by: [headers/name-matches, headers/method-matches, headers/version-matches, headers/version-matches-on-calls]
    each: {flow: question-flows}
    steps:
      - {send: $flow.method, params: $flow.params, assume: {result: {resultType: input_required}}, save: asked}
      - {send: $flow.method, params: $asked.retry, headers: {Mcp-Name: mcp-conformance-other}, expect: *refusal}
      - {send: $flow.method, params: $asked.retry, headers: {Mcp-Method: server/discover}, expect: *refusal}
      - {send: $flow.method, params: $asked.retry, headers: {MCP-Protocol-Version: 2025-11-25}, expect: *refusal}

  - id: name-decoded
    title: An Mcp-Name in the base64 form is decoded before it is compared
    checks: headers.base64-decoded
    each: {request: encoded-names}
    steps:
      - send: $request.method
        params: $request.params
        headers: $request.headers
        expect:
          answered: true
          $$not: {error: {code: {$$anyOf: [-32020, -32600]}}}
        otherwise: once it is decoded, Mcp-Name matches the body

  - id: malformed-value
    title: A header with broken base64 or inexact markers is refused
    checks: [headers.invalid-value, headers.base64-markers]
    implied-by: [headers/name-matches, headers/param-matches, headers/method-matches]
    each: {request: malformed-headers}
    steps:
      - send: $request.method
        params: $request.params
        headers: $request.headers
        expect: *refusal

  - id: names-ignore-case
    title: Header names are recognized in any letter case
    checks: headers.names-ignore-case
    steps:
      - send: $server.probe
        headers: {mcp-protocol-version: $server.revision, mcp-method: $server.probe}
        expect: {result: {}}
      - send: $server.probe
        headers: {MCP-PROTOCOL-VERSION: $server.revision, MCP-METHOD: $server.probe}
        expect: {result: {}}
