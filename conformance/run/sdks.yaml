# Faults of stock SDKs. They change no outcome: a finding only says where it probably comes from.
#
# A server counts as built on an SDK when its errors have two of that SDK's `wording`s. Each is a regular expression,
# searched in "METHOD CODE MESSAGE DATA" with the data as JSON. The checks in `elicited_by` provoke those errors.
#
# A fault has its `checks`, optionally `transports`, and a `workaround` only if a run has confirmed it. `seen_in` names a
# server of tests/interop whose baseline lists those checks. A finding that one of them explains counts as the same fault.

elicited_by: [errors/unknown-method, errors/invalid-params, tools/unknown-tool]

sdks:
  - name: the Python SDK
    versions: mcp 2.4.1
    wording:
      - '^(\S+) -32601 Method not found "\1"$'
      - '^\S+ -32602 Invalid request parameters ""$'
    faults:
      - {checks: [headers/version-matches, http/content-type-forms], seen_in: python}
      - {checks: [pagination/invalid-cursor, resources/not-found-legacy], seen_in: python}

  - name: the TypeScript SDK 2
    versions: "@modelcontextprotocol/server 2.4.0 or 2.6.0"
    wording:
      - '^\S+ -32601 Method not found null$'
      - '^tools/call -32602 Invalid tools/call request: \[\n'
    faults:
      - {checks: [handshake/unsupported-version], transports: [stdio], seen_in: typescript}
      - {checks: [pagination/invalid-cursor], seen_in: typescript}
      - {checks: [errors/legacy-range], transports: [http], seen_in: typescript}
      - {checks: [resources/not-found-legacy], seen_in: context7}
      - {checks: [errors/invalid-request-code], transports: [http], seen_in: context7}
      - checks: [http/origin]
        seen_in: context7
        workaround: >-
          The SDK's handler does not check Origin. On a local server, put `localhostOriginValidation()` from
          @modelcontextprotocol/node in front of it.

  - name: the TypeScript SDK 1
    versions: "@modelcontextprotocol/sdk 1.32.3"
    wording:
      - '^\S+ -32601 Method not found null$'
      - '^tools/call -32603 \[\n  \{\n'
    faults:
      - {checks: [errors/invalid-params-code, pagination/invalid-cursor, tasks/undeclared-ignored], seen_in: filesystem}
      - {checks: [resources/not-found-legacy, completion/incomplete], seen_in: everything}
      - {checks: [logging/invalid-session-level, tasks/forbidden-tool], seen_in: everything}
      - {checks: [errors/invalid-request-code], transports: [http], seen_in: playwright}
      - checks: [http/origin]
        seen_in: playwright
        workaround: >-
          The check is off by default. Give the transport `enableDnsRebindingProtection: true` and `allowedOrigins`,
          which the SDK deprecates in favour of middleware.

  - name: the Go SDK
    versions: go-sdk 1.8.0
    wording:
      - '^(\S+) -32601 method not found: "\1" null$'
      - '^tools/call -32602 unknown tool "" null$'
      - '^tools/call -32602 unknown tool "\w+" null$'
    faults:
      - {checks: [handshake/unsupported-version, resources/not-found-legacy, errors/invalid-params], seen_in: go-fixture}
      - {checks: [logging/invalid-request-level, logging/invalid-session-level], seen_in: go-fixture}
      - {checks: [errors/survives-bad-input, statelessness/meta-not-carried], transports: [stdio], seen_in: go-fixture}
      - {checks: [subscriptions/cancelled], transports: [stdio], seen_in: go-fixture}
      - {checks: [errors/unknown-method, http/no-buffering], transports: [http], seen_in: go-fixture}
      - {checks: [headers/name-decoded, headers/param-characters], seen_in: go-fixture}
      - checks: [http/origin]
        seen_in: go-fixture
        workaround: The check is off by default. Wrap the handler in `http.NewCrossOriginProtection().Handler(...)`.

  - name: the Rust SDK
    versions: rmcp 3.17.1
    wording:
      - '^(\S+) -32601 \1 null$'
      - '^(\S+) -32602 invalid parameters for \1 \{"detail": '
    faults:
      - {checks: [sessions/event-id-unique, handshake/server-info], seen_in: rust}
      - checks: [http/origin]
        seen_in: rust
        workaround: The check is off by default. Use `StreamableHttpServerConfig::default().enforce_origin_validation()`.

  - name: the Java SDK
    versions: io.modelcontextprotocol.sdk:mcp 2.2.0
    wording:
      - '^(\S+) -32601 Method not found: \1 null$'
      - '^tools/call -32602 (Unknown tool: invalid_tool_name "|Malformed CallToolRequest null$)'
    faults:
      - {checks: [pagination/invalid-cursor, logging/invalid-session-level], seen_in: java-handshake}
      - {checks: [errors/strict-envelope, errors/survives-bad-input], seen_in: java-handshake}
      - {checks: [http/version-header, sessions/event-id-unique, sessions/priming-event], seen_in: java-handshake}
      - checks: [http/origin]
        seen_in: java-handshake
        workaround: >-
          The check is off by default. Give the transport's builder
          `httpHeaderValidator(DefaultServerTransportSecurityValidator.builder().allowedOrigin(...).build())`.

  - name: the C# SDK
    versions: ModelContextProtocol 2.2.0
    wording:
      - "^(\\S+) -32601 Method '\\1' is not available\\. null$"
      - '^\S+ -32603 An error occurred\. null$'
    faults:
      - {checks: [handshake/unsupported-version, statelessness/meta-not-carried], transports: [stdio], seen_in: azure}
      - {checks: [errors/invalid-params-code, errors/invalid-request-code], transports: [stdio], seen_in: azure}
      - {checks: [logging/invalid-request-level, logging/invalid-session-level], seen_in: azure}
