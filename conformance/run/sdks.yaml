# Faults of stock SDKs. They change no outcome: a finding only says where it probably comes from.
#
# A server counts as built on an SDK when its errors have two of that SDK's `wording`s. Each is a regular expression,
# searched in "METHOD CODE MESSAGE DATA" with the data as JSON. The checks in `elicited_by` provoke those errors.
#
# A fault has its `checks`, optionally `transports`, and a `workaround` only if a run has confirmed it. `seen_in` names a
# server of tests/interop whose baseline lists those checks.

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
    versions: "@modelcontextprotocol/server 2.4.0 and 2.6.0"
    wording:
      - '^\S+ -32601 Method not found null$'
      - '^tools/call -32602 Invalid tools/call request: \[\n'
    faults:
      - {checks: [handshake/unsupported-version], transports: [stdio], seen_in: typescript}
      - {checks: [pagination/invalid-cursor], seen_in: typescript}
      - {checks: [resources/not-found-legacy], seen_in: context7}

  - name: the TypeScript SDK 1
    versions: "@modelcontextprotocol/sdk 1.32.3"
    wording:
      - '^\S+ -32601 Method not found null$'
      - '^tools/call -32603 \[\n  \{\n'
    faults:
      - {checks: [errors/invalid-params-code, pagination/invalid-cursor], seen_in: filesystem}

  - name: the Go SDK
    versions: go-sdk 1.8.0
    wording:
      - '^(\S+) -32601 method not found: "\1" null$'
      - '^tools/call -32602 unknown tool "" null$'
      - '^tools/call -32602 unknown tool "\w+" null$'
    faults:
      - {checks: [handshake/unsupported-version], seen_in: go-fixture}

  - name: the Rust SDK
    versions: rmcp 3.17.1
    wording:
      - '^(\S+) -32601 \1 null$'
      - '^(\S+) -32602 invalid parameters for \1 \{"detail": '
    faults:
      - {checks: [sessions/event-id-unique], seen_in: rust}

  - name: the Java SDK
    versions: io.modelcontextprotocol.sdk:mcp 2.2.0
    wording:
      - '^(\S+) -32601 Method not found: \1 null$'
      - '^tools/call -32602 (Unknown tool: invalid_tool_name "|Malformed CallToolRequest null$)'
    faults:
      - {checks: [pagination/invalid-cursor], seen_in: java-handshake}

  - name: the C# SDK
    versions: ModelContextProtocol 2.2.0
    wording:
      - "^(\\S+) -32601 Method '\\1' is not available\\. null$"
      - '^\S+ -32603 An error occurred\. null$'
    faults:
      - {checks: [handshake/unsupported-version], seen_in: azure}
