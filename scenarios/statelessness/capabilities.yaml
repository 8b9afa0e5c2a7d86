# These also bring out the traffic for input-required/declared-capability and statelessness/missing-capability-data.
scenarios:
  - id: missing-capability
    title: A flow that lacks a client capability does without it, or is refused with -32021
    checks: statelessness.missing-capability
    each: {flow: withheld-capabilities}
    steps:
      - send: $flow.method
        params: $flow.params
        meta: {clientCapabilities: $flow.capabilities}
        answers: $flow.answers
        expect:
          error: {$$anyOf: [{$$exists: false}, {code: -32021}, {code: $flow.usual_code}]}
        otherwise: a missing capability must be error -32021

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
    each: {flow: question-flows}
    steps:
      - send: $flow.method
        params: $flow.params
        meta: {clientCapabilities: {}}
        expect:
          $$not: {result: {isError: true}}
        otherwise: a client without capabilities gets isError, not error -32021

  - id: capabilities-not-carried
    title: Each request is served by its own capabilities, whatever came before it
    checks: statelessness.no-carried-context
    implied-by: input-required/declared-capability
    needs: {connection: own}
    each: {flow: private-flows}
    steps:
      - &without
        send: $flow.method
        params: $flow.params
        meta: {clientCapabilities: {}}
      - send: $flow.method
        params: $flow.params
        expect:
          $$not: {error: {code: -32021}}
        otherwise: it is held to the capabilities of an earlier request
        save: asked
      - <<: *without
        expect: &asks-nothing
          $$not: {result: {inputRequests: {$$size: {$$min: 1}}}}
        otherwise: this request declares no capabilities, though the one before it did
      - <<: *without
        params: {$$merge: [$asked.retry, {inputResponses: {}}]}
        expect: *asks-nothing
        otherwise: &first-round this retry declares no capabilities, though the first round did
      - <<: *without
        params: $asked.retry
        expect: *asks-nothing
        otherwise: *first-round
