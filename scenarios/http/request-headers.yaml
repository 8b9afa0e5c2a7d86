scenarios:
  - id: content-type-forms
    title: A request's Content-Type is accepted with a charset, and in any letter case
    checks: http.media-type-parameters
    each:
      type: [application/json; charset=utf-8, application/json;charset=UTF-8, Application/JSON]
    steps:
      - send: $server.probe
        headers: {Content-Type: $type}
        expect: {result: {}}

  - id: accept-forms
    title: An Accept header that lists both types is accepted in any order, spacing or weighting
    checks: http.accept-forms
    each:
      accept: ["text/event-stream,application/json", "application/json;q=0.9, text/event-stream;q=0.8"]
    steps:
      - send: $server.probe
        headers: {Accept: $accept}
        expect: {result: {}}

  - id: version-header
    title: An invalid or unsupported MCP-Protocol-Version gets status 400
    checks: http.version-header
    each:
      version: [2099-01-01, 2025-07-01, 2025-11-25-draft, latest]
    steps:
      - send: $server.probe
        headers: {MCP-Protocol-Version: $version}
        expect: {status: 400}
        otherwise: its MCP-Protocol-Version is unsupported

  - id: version-header-on-calls
    title: An unsupported MCP-Protocol-Version gets status 400 on a call, prompt or read too
    checks: http.version-header
    implied-by: http/version-header
    each: {request: named-requests}
    steps:
      - send: $request.method
        params: $request.params
        headers: {MCP-Protocol-Version: 1999-01-01}
        expect: {status: 400}
        otherwise: its MCP-Protocol-Version is unsupported

  - id: version-header-everywhere
    title: An unsupported MCP-Protocol-Version is refused on notifications, GET and DELETE too
    checks: http.version-header
    implied-by: http/version-header
    needs: {connection: fresh}
    steps:
      - {send: initialize, assume: {result: {}}}
      - notify: notifications/initialized
        headers: {MCP-Protocol-Version: 1999-01-01}
        expect: {status: {$$min: 400}}
        otherwise: its MCP-Protocol-Version is unsupported
      - {notify: notifications/initialized}
      - http: GET
        headers: {MCP-Protocol-Version: 1999-01-01}
        expect: {status: {$$min: 400}}
        otherwise: its MCP-Protocol-Version is unsupported
      - http: DELETE
        headers: {MCP-Protocol-Version: 1999-01-01}
        expect: {status: {$$min: 400}}
        otherwise: its MCP-Protocol-Version is unsupported

  - id: version-header-absent
    title: In a session, a request without MCP-Protocol-Version is served
    checks: http.version-header-absent
    needs: {server: {session: true}}
    steps:
      - send: $server.probe
        headers: {MCP-Protocol-Version: $$omit}
        expect: {result: {}}
        otherwise: it has no MCP-Protocol-Version, which older clients do not send

  - id: version-header-assumed
    title: Without sessions, a request without MCP-Protocol-Version is served as 2025-03-26
    checks: http.version-header-absent
    needs: {server: {session: false}, connection: fresh}
    steps:
      - send: initialize
        params: {protocolVersion: 2025-03-26}
        assume: {result: {protocolVersion: 2025-03-26}}
      - notify: notifications/initialized
      - send: $server.probe
        headers: {MCP-Protocol-Version: $$omit}
        expect: {result: {}}
        otherwise: it has no MCP-Protocol-Version, which older clients do not send
