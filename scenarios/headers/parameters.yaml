# The rule headers/mismatch-error judges the status and code of the refusals.
scenarios:
  - id: param-accepted
    title: A call whose Mcp-Param headers match its arguments is not refused over them
    checks: [headers.base64-decoded, headers.param-matches]
    implied-by: headers/name-decoded
    each: {call: right-param-headers}
    steps:
      - &accepted
        send: tools/call
        params: $call.params
        headers: $call.headers
        expect:
          answered: true
          # The tool itself may dislike the arguments.
          $$not: {error: {code: {$$anyOf: [-32020, -32600]}}}
        otherwise: its Mcp-Param headers match its arguments

  - id: param-required
    title: A mirrored argument without its Mcp-Param header is refused
    checks: headers.param-required
    implied-by: [headers/param-matches, headers/method-matches]
    each: {call: missing-param-headers}
    steps:
      - &refused
        send: tools/call
        params: $call.params
        headers: $call.headers
        expect:
          result: {$$exists: false}

  - id: param-matches
    title: An Mcp-Param header that differs from its argument is refused
    checks: headers.param-matches
    implied-by: headers/method-matches
    each: {call: wrong-param-headers}
    steps: [*refused]

  - id: param-characters
    title: An Mcp-Param header with bytes outside ASCII is refused
    checks: headers.invalid-value
    implied-by: [headers/param-matches, headers/method-matches]
    each: {call: unencoded-param-headers}
    steps: [*refused]

  - id: param-absent
    title: No header is demanded for a mirrored argument that is null or absent
    checks: headers.param-absent
    each: {call: valueless-params}
    steps: [*accepted]

  - id: param-without-argument
    title: An Mcp-Param header whose argument is absent is refused
    checks: headers.param-without-argument
    implied-by: [headers/param-matches, headers/method-matches]
    each: {call: baseless-param-headers}
    steps: [*refused]

  - id: param-numeric
    title: A mirrored integer is compared as a number
    checks: headers.param-numeric
    each: {call: decimal-param-headers}
    steps: [*accepted]

  - id: param-unknown-ignored
    title: An Mcp-Param header that no tool declares is ignored
    checks: headers.param-unknown-ignored
    each: {request: named-requests}
    steps:
      - send: $request.method
        params: $request.params
        headers: {Mcp-Param-Never-Declared: anything}
        expect:
          result: {}
