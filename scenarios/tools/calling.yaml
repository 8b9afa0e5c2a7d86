scenarios:
  - id: list
    title: A server that declares tools lists them
    checks: tools.list
    needs: {capabilities: {tools: {}}}
    steps:
      - send: tools/list
        expect: {result: {}}

  - id: unknown-tool
    title: A call to a tool that does not exist is refused
    checks: tools.unknown-tool
    needs: {capabilities: {tools: {}}}
    # Every JavaScript object has a `constructor`, so a careless lookup finds one.
    each: {name: [mcp_conformance_no_such_tool, constructor]}
    steps:
      - send: tools/call
        params: {name: $name, arguments: {}}
        expect:
          $$anyOf: [{error: {}}, {result: {isError: true}}]
        otherwise: no such tool is listed, so the call should fail

  - id: unknown-tool-code
    title: An error for an unknown tool has the code -32602
    checks: tools.unknown-tool-code
    implied-by: tools/unknown-tool
    needs: {capabilities: {tools: {}}}
    each:
      tool:
        - {label: tools/call mcp_conformance_no_such_tool, name: mcp_conformance_no_such_tool}
        - {label: tools/call constructor, name: constructor}
    steps:
      - send: tools/call
        params: {name: $tool.name, arguments: {}}
        expect:
          $$anyOf: [{error: {code: -32602}}, {result: {}}]
        otherwise: an unknown tool calls for error -32602

  # Clients pass on the JSON text that a model wrote. No tool has this name, so nothing can run.
  - id: arguments-as-text
    title: A call whose arguments are a string is answered
    checks: jsonrpc.survives-bad-input
    needs: {capabilities: {tools: {}}, alone: true}
    steps:
      - send: tools/call
        params: {name: mcp_conformance_no_such_tool, arguments: '{"text": "a"}'}
        expect:
          $$anyOf:
            - answered: true
            - status: {$$min: 400, $$max: 499}
            - {answered: false, status: {$$exists: false}}  # on stdio, malformed input may be dropped
        otherwise: its arguments are a string in place of an object, which calls for an error

  - id: failure-is-flagged
    title: The result of a tool that fails has isError
    checks: tools.execution-error
    needs: {tool: test_error_handling}
    steps:
      - send: tools/call
        params: {name: test_error_handling, arguments: {}}
        assume: {result: {}}
        save: reply
      - check: $reply.result
        expect: {isError: true}
        otherwise: test_error_handling always fails, yet its result lacks isError
