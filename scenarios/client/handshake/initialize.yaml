client-scenarios:
  - id: slow-server
    title: The client waits for a server that takes a moment to initialize
    checks: client.handshake.waits
    needs: {launch: shared}
    mock:
      - {on: initialize, delay: 0.2}
    expect: {outcome: succeeded}
    otherwise: the result of initialize came after 0.2 s, and the client's task did not succeed

  - id: refused
    title: The client goes no further when initialize is refused
    checks: client.handshake.first
    mock:
      - on: initialize
        error: {code: -32602, message: Unsupported protocol version}
    expect:
      then: {$$not: {$$contains: {$$anyOf: [notifications/initialized, tools/call]}}}
    otherwise: initialize got an error, and the client went on as if it had succeeded

  - id: unknown-revision
    title: The client disconnects when the server picks a revision that it cannot know
    checks: client.handshake.disconnects
    each:
      revision: ["1999-01-01", "2099-01-01"]
    mock:
      - on: initialize
        result: {protocolVersion: $revision}
    expect: {called: false}
    otherwise: the server answered with this revision, and the client called a tool in it

  - id: older-revision
    title: The version header follows the server's choice of an older revision
    checks: client.http.negotiated-version
    implied-by: [client/http/version-header]
    needs: {revisions: "2025-11-25"}
    mock:
      - on: initialize
        result: {protocolVersion: "2025-06-18"}
    only-if: {called: true}
    if-not: the client does not go on in 2025-06-18
    expect:
      requests:
        tools/call:
          $$every: {headers: {mcp-protocol-version: "2025-06-18"}}
    otherwise: 2025-06-18 was agreed, but MCP-Protocol-Version does not say so

  - id: no-tools
    title: The client calls no tool of a server that declares none
    checks: client.handshake.checks-tools
    mock:
      - on: initialize
        result: {capabilities: {tools: $$omit}}
    expect: {called: false}
    otherwise: the server declared no tools capability, and the client called a tool
