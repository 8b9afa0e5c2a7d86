# How the mock replies where a scenario does not say otherwise, in the language of scenarios.
handshake:
  - on: initialize
    headers: {Mcp-Session-Id: $mock.session}
    result:
      protocolVersion: $mock.revision
      capabilities: {tools: {}}
      serverInfo: {name: mcp-conformance-mock, version: 1.0.0}
  - on: [ping, logging/setLevel]
    result: {}
  - on: tools/list
    result: {tools: [$mock.tool]}
  - on: tools/call
    result: {content: [$mock.text]}
  - on: DELETE
    status: 200

stateless:
  - on: server/discover
    result:
      resultType: complete
      supportedVersions: [$mock.revision]
      capabilities: {tools: {}}
      _meta: {io.modelcontextprotocol/serverInfo: {name: mcp-conformance-mock, version: 1.0.0}}
      ttlMs: 0
      cacheScope: private
  - on: tools/list
    result: {resultType: complete, tools: [$mock.tool], ttlMs: 0, cacheScope: private}
  - on: tools/call
    result: {resultType: complete, content: [$mock.text]}
  - on: subscriptions/listen
    stream: {}
    before:
      - method: notifications/subscriptions/acknowledged
        params: {_meta: {io.modelcontextprotocol/subscriptionId: $request.id}, notifications: {}}
    end: never
