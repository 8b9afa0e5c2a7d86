scenarios:
  - id: missing-capability-fixture
    title: The fixture that needs sampling refuses a client without it
    checks: statelessness.missing-capability
    implied-by: [statelessness/missing-capability, input-required/declared-capability]
    needs: {tool: test_missing_capability}
    steps:
      - send: tools/call
        params: {name: test_missing_capability, arguments: {}}
        assume: {result: {isError: {$$not: true}}}
      - send: tools/call
        params: {name: test_missing_capability, arguments: {}}
        meta: {clientCapabilities: {roots: {}}}
        expect:
          error: {code: -32021}

  - id: missing-capability-not-tool-error
    title: A tool that lacks a client capability does not just fail
    checks: statelessness.missing-capability-tool-error
    implied-by: [statelessness/missing-capability, statelessness/missing-capability-fixture]
    each: {flow: flows}
    steps:
      - send: $flow.method
        params: $flow.params
        meta: {clientCapabilities: {}}
        expect:
          $$not: {result: {isError: true}}
        otherwise: a client without capabilities gets isError, not error -32021
