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
        expect: &refused
          $$anyOf: [{error: {}}, {result: {isError: true}}]

  - id: name-case
    title: A tool's name in another letter case is unknown
    checks: tools.name-case
    implied-by: tools/unknown-tool
    each: {call: miscased-tools}
    steps:
      - send: tools/call
        params: $call.params
        answers: $call.answers
        expect: *refused
        otherwise: the tool is listed in another letter case, yet the call succeeded

  - id: arguments-optional
    title: A tool that needs no arguments works without that member
    checks: tools.arguments-optional
    each: {tool: tools-without-arguments}
    steps:
      - send: tools/call
        params: {name: $tool.name}
        answers: $tool.answers
        expect:
          result: {isError: {$$not: true}}

  - id: arguments-are-an-object
    title: A tool that needs no arguments refuses those that are no object
    checks: tools.no-silent-repair
    implied-by: [tools/invalid-arguments-refused, tools/no-silent-repair]
    needs: {alone: true}
    each: {tool: tools-without-arguments}
    steps:
      - send: tools/call
        params: {name: $tool.name, arguments: [unexpected]}
        answers: $tool.answers
        expect:
          $$not: {result: {isError: {$$not: true}}}
        otherwise: its arguments are an array, yet the call succeeded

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
