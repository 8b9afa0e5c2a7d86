scenarios:
  - id: server-stateless
    title: Discovery, per-request metadata, removed methods and subscriptions follow the stateless protocol
    validates-schema: false
    reported-as: sep-2575-server-implements-discover
    needs: {revisions: stateless}
    steps:
      - check: $server.introduction
        expect: {supportedVersions: {$$exists: true}, capabilities: {}}

  - id: server-stateless
    needs: &over-http {revisions: stateless, transport: http}
    steps:
      - send: server/discover
        params: {}
        meta: $$omit
        reported-as: sep-2575-request-meta-invalid-missing-meta
        save: refusal
        expect: &invalid {error: {code: -32602}}
      - check: $refusal
        reported-as: sep-2575-http-server-meta-invalid-400
        expect: &bad-request {status: 400}
      - &same-id
        check: $refusal
        reported-as: sep-2575-http-server-error-jsonrpc-id
        expect: {id: $refusal.sent.id}

  - id: server-stateless
    needs: *over-http
    steps:
      - send: server/discover
        meta: {protocolVersion: $$omit}
        reported-as: sep-2575-request-meta-invalid-missing-protocol-version
        save: refusal
        expect: *invalid
      - check: $refusal
        reported-as: sep-2575-http-server-meta-invalid-400
        expect: *bad-request
      - *same-id

  - id: server-stateless
    needs: *over-http
    steps:
      - send: server/discover
        meta: {clientCapabilities: $$omit}
        reported-as: sep-2575-request-meta-invalid-missing-client-capabilities
        save: refusal
        expect: *invalid
      - check: $refusal
        reported-as: sep-2575-http-server-meta-invalid-400
        expect: *bad-request
      - *same-id

  - id: server-stateless
    reported-as: sep-2575-request-meta-client-info-optional
    needs: *over-http
    steps:
      - send: server/discover
        meta: {clientInfo: $$omit}
        expect: {error: {$$exists: false}, status: 200}

  - id: server-stateless
    reported-as: sep-2575-server-declares-prompts-in-discover
    needs: {revisions: stateless, capabilities: {prompts: {$$exists: false}}}
    steps:
      - send: prompts/list
        expect: &unknown {error: {code: -32601}}

  - id: server-stateless
    reported-as: sep-2575-discover-capabilities-match-handlers
    needs: {revisions: stateless, capabilities: {tools: {$$exists: false}}}
    steps:
      - {send: tools/list, expect: *unknown}

  - id: server-stateless
    reported-as: sep-2575-discover-capabilities-match-handlers
    needs: {revisions: stateless, capabilities: {tools: {}}}
    steps:
      - send: tools/list
        expect: {result: {tools: {$$type: array}}}

  - id: server-stateless
    reported-as: sep-2575-server-unsupported-version-error
    needs: *over-http
    steps:
      - send: server/discover
        meta: &unsupported {protocolVersion: v999.0.0}
        save: refusal
        expect:
          error: {data: {supported: {$$type: array, $$size: {$$min: 1}}, requested: v999.0.0}}
      - check: $server.introduction.supportedVersions
        expect:
          $$allOf:
            - $$contains: $refusal.error.data.supported.0
            - $$contains: $refusal.error.data.supported.-1
      - check: $refusal
        reported-as: sep-2575-http-server-unsupported-version-400
        expect: *bad-request
      - check: $refusal
        reported-as: sep-2575-http-server-error-jsonrpc-id
        expect: {id: $refusal.sent.id}

  - id: server-stateless
    reported-as: sep-2575-http-server-header-mismatch-400
    needs: *over-http
    steps:
      - send: server/discover
        meta: *unsupported
        headers: {MCP-Protocol-Version: $server.revision}
        expect: {error: {code: -32020}, status: 400}

  - id: server-stateless
    needs: {<<: *over-http, tool: test_missing_capability}
    steps:
      - send: tools/call
        params: {name: test_missing_capability, arguments: {}}
        meta: {clientCapabilities: {}}
        reported-as: sep-2575-server-rejects-undeclared-capability
        save: refusal
        expect:
          error: {code: -32021, data: {requiredCapabilities: {sampling: {}}}}
      - check: $refusal
        reported-as: sep-2575-missing-capability-http-400
        expect: *bad-request
      - check: $refusal
        reported-as: sep-2575-http-server-error-jsonrpc-id
        expect: {id: $refusal.sent.id}

  - id: server-stateless
    reported-as: sep-2575-http-server-method-not-found-404
    needs: *over-http
    steps:
      - send: unknown/method
        expect: &not-found {error: {code: -32601}, status: 404}

  - id: server-stateless
    reported-as: sep-2575-http-server-method-not-found-404-initialize
    needs: *over-http
    steps: [{send: initialize, expect: *not-found}]  # its params hold only _meta

  - id: server-stateless
    reported-as: sep-2575-http-server-method-not-found-404-ping
    needs: *over-http
    steps: [{send: ping, expect: *not-found}]

  - id: server-stateless
    reported-as: sep-2575-http-server-method-not-found-404-logging-setlevel
    needs: *over-http
    steps: [{send: logging/setLevel, expect: *not-found}]

  - id: server-stateless
    reported-as: sep-2575-http-server-method-not-found-404-resources-subscribe
    needs: *over-http
    steps: [{send: resources/subscribe, expect: *not-found}]

  - id: server-stateless
    reported-as: sep-2575-http-server-method-not-found-404-resources-unsubscribe
    needs: *over-http
    steps: [{send: resources/unsubscribe, expect: *not-found}]

  - id: server-stateless
    reported-as: sep-2575-http-server-no-independent-requests-on-stream
    needs: {<<: *over-http, tool: test_streaming_elicitation}
    steps:
      - send: tools/call
        params: {name: test_streaming_elicitation, arguments: {}}
        meta: {clientCapabilities: {elicitation: {}}}
        expect:
          messages: &served {$$contains: {error: {$$exists: false}}}
          requests: []

  - id: server-stateless
    reported-as: sep-2575-server-no-log-without-loglevel
    needs: {revisions: stateless, tool: test_logging_tool}
    steps:
      - send: tools/call
        params: {name: test_logging_tool, arguments: {}}
        expect: {messages: *served, logs: []}

  # A server that declares nothing to listen for may refuse to listen.
  - id: server-stateless
    reported-as: sep-2575-server-sends-subscription-ack
    needs:
      revisions: stateless
      capabilities:
        $$not: &notifying
          $$anyOf:
            - tools: {listChanged: true}
            - prompts: {listChanged: true}
            - resources: {listChanged: true}
            - resources: {subscribe: true}
    steps:
      - send: subscriptions/listen
        params: &tool-changes {notifications: {toolsListChanged: true}}
        start: stream
        expect:
          $$anyOf:
            - *unknown
            - &acknowledged {messages: {$$first: {method: notifications/subscriptions/acknowledged}}}

  - id: server-stateless
    reported-as: sep-2575-server-tags-subscription-id
    needs: &listening {revisions: stateless, capabilities: *notifying, alone: exclusive}
    steps:
      - send: subscriptions/listen
        params: *tool-changes
        start: stream
        reported-as: sep-2575-server-sends-subscription-ack
        expect: *acknowledged
      - &trigger {send: tools/call, params: {name: test_trigger_tool_change, arguments: {}}}
      - send: server/discover
      - wait: stream
        expect:
          notifications:
            $$every: {params: {_meta: {io.modelcontextprotocol/subscriptionId: {$$exists: true}}}}

  - id: server-stateless
    reported-as: sep-2575-server-honors-notification-filter
    needs: *listening
    steps:
      - send: subscriptions/listen
        params: {notifications: {promptsListChanged: true}}
        start: stream
        expect:
          messages: {$$size: {$$min: 1}}
          $$not: *unknown
      - *trigger
      - send: server/discover
      - wait: stream
        expect:
          notifications: {$$not: {$$contains: {method: notifications/tools/list_changed}}}
        otherwise: it asked only for prompts, and was told of a change to the tools
