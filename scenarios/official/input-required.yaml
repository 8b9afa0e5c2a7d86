scenarios:
  - id: input-required-result-basic-elicitation
    title: A tool asks for a name, and finishes with the answer
    needs: &elicitation {revisions: stateless, tool: test_input_required_result_elicitation}
    steps:
      - send: tools/call
        params: &ask-name {name: test_input_required_result_elicitation, arguments: {}}
        reported-as: sep-2322-elicitation-incomplete
        save: asked
        expect:
          result: {resultType: input_required, inputRequests: {user_name: {method: elicitation/create}}}
      - send: tools/call
        params:
          $$merge:
            - $asked.retry
            - inputResponses: {user_name: {action: accept, content: {name: Alice}}}
        reported-as: sep-2322-elicitation-complete
        expect:
          result: {resultType: &final {$$not: input_required}, content: &some {$$size: {$$min: 1}}}

  - id: input-required-result-basic-sampling
    title: A tool asks for a sample, and finishes with the answer
    needs: {revisions: stateless, tool: test_input_required_result_sampling}
    steps:
      - send: tools/call
        params: {name: test_input_required_result_sampling, arguments: {}}
        reported-as: sep-2322-sampling-incomplete
        save: asked
        expect:
          result: {resultType: input_required, inputRequests: {$$first: {method: sampling/createMessage}}}
      - send: tools/call
        params: $asked.retry
        reported-as: sep-2322-sampling-complete
        expect: &finishes {result: {resultType: *final}}

  - id: input-required-result-basic-list-roots
    title: A tool asks for the roots, and finishes with the answer
    needs: {revisions: stateless, tool: test_input_required_result_list_roots}
    steps:
      - send: tools/call
        params: {name: test_input_required_result_list_roots, arguments: {}}
        reported-as: sep-2322-list-roots-incomplete
        save: asked
        expect:
          result: {resultType: input_required, inputRequests: {$$first: {method: roots/list}}}
      - send: tools/call
        params: $asked.retry
        reported-as: sep-2322-list-roots-complete
        expect: *finishes

  - id: input-required-result-request-state
    title: A tool asks with a state, and finishes when it comes back
    needs: {revisions: stateless, tool: test_input_required_result_request_state}
    steps:
      - send: tools/call
        params: {name: test_input_required_result_request_state, arguments: {}}
        reported-as: sep-2322-request-state-incomplete
        save: asked
        expect: &asks-with-state
          result: {resultType: input_required, inputRequests: {}, requestState: *some}
      - send: tools/call
        params: $asked.retry
        reported-as: sep-2322-request-state-complete
        expect: *finishes

  - id: input-required-result-multiple-input-requests
    title: A tool asks for all three kinds of input at once
    needs: {revisions: stateless, tool: test_input_required_result_multiple_inputs}
    steps:
      - send: tools/call
        params: {name: test_input_required_result_multiple_inputs, arguments: {}}
        reported-as: sep-2322-multiple-inputs-incomplete
        save: asked
        expect:
          result:
            resultType: input_required
            requestState: *some
            inputRequests:
              $$allOf:
                - $$contains: {method: elicitation/create}
                - $$contains: {method: sampling/createMessage}
                - $$contains: {method: roots/list}
      - send: tools/call
        params: $asked.retry
        reported-as: sep-2322-multiple-inputs-complete
        expect: *finishes

  - id: input-required-result-multi-round
    title: A tool asks twice, with a new state the second time
    needs: {revisions: stateless, tool: test_input_required_result_multi_round}
    steps:
      - send: tools/call
        params: {name: test_input_required_result_multi_round, arguments: {}}
        reported-as: sep-2322-multi-round-r1
        save: first
        expect: *asks-with-state
      - send: tools/call
        params: $first.retry
        reported-as: sep-2322-multi-round-r2
        save: second
        expect:
          result:
            resultType: input_required
            inputRequests: {}
            requestState: {$$size: {$$min: 1}, $$not: $first.result.requestState}
      - send: tools/call
        params: $second.retry
        reported-as: sep-2322-multi-round-r3
        expect: *finishes

  - id: input-required-result-non-tool-request
    title: A prompt asks for input, and finishes with the answer
    needs: {revisions: stateless}
    steps:
      - send: prompts/get
        params: {name: test_input_required_result_prompt}
        reported-as: sep-2322-non-tool-incomplete
        save: asked
        expect:
          result: {resultType: input_required, inputRequests: {}}
      - send: prompts/get
        params: $asked.retry
        reported-as: sep-2322-non-tool-complete
        expect:
          result: {resultType: *final, messages: {$$exists: true}}

  - id: input-required-result-result-type
    title: A request for input has the result type input_required
    reported-as: sep-2322-result-type-included
    needs: *elicitation
    steps:
      - send: tools/call
        params: *ask-name
        expect:
          result: {resultType: input_required}

  - id: input-required-result-unsupported-methods
    title: Lists never ask for input
    reported-as: sep-2322-not-on-unsupported-requests
    needs: {revisions: stateless}
    each:
      method: [tools/list, prompts/list]
    steps:
      - send: $method
        expect:
          answered: true
          result: {$$not: {resultType: input_required}}

  - id: input-required-result-tampered-state
    title: A state that was tampered with is refused
    needs: {revisions: stateless, tool: test_input_required_result_tampered_state}
    steps:
      - send: tools/call
        params: {name: test_input_required_result_tampered_state, arguments: {}}
        reported-as: sep-2322-reject-tampered-state
        save: asked
        expect: *asks-with-state
      - send: tools/call
        params:
          $$merge:
            - $asked.retry
            - requestState: {$$join: [$asked.result.requestState, -TAMPERED]}
        reported-as: sep-2322-reject-tampered-state
        expect: {error: {}}

  - id: input-required-result-capability-check
    title: A client that declares only sampling is asked for no elicitation
    reported-as: sep-2322-respect-client-capabilities
    needs: {revisions: stateless, tool: test_input_required_result_capabilities}
    steps:
      - send: tools/call
        params: {name: test_input_required_result_capabilities, arguments: {}}
        meta: {clientCapabilities: {sampling: {}}}
        expect:
          result:
            resultType: input_required
            inputRequests: {$$size: {$$min: 1}, $$every: {method: {$$not: elicitation/create}}}
