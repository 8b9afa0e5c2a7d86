scenarios:
  - id: tampered-state
    title: The fixture that guards its state refuses every change to it
    checks: input-required.state-untrusted
    needs: {tool: test_input_required_result_tampered_state}
    steps:
      - send: tools/call
        params: {name: test_input_required_result_tampered_state, arguments: {}}
        assume: {result: {resultType: input_required, requestState: {$$type: string}}}
        save: asked
      - send: tools/call
        params: {$$merge: [$asked.retry, {requestState: {$$join: [$asked.result.requestState, -TAMPERED]}}]}
        expect: &not-accepted {$$not: {result: {resultType: complete, isError: {$$not: true}}}}
        otherwise: requestState was accepted with text added to it
      - send: tools/call
        params: {name: test_input_required_result_tampered_state, arguments: {}}
        assume: {result: {requestState: {$$type: string, $$not: {$$matches: "^[A-Za-z_-]{0,16}$"}}}}
        save: asked
        otherwise: its state is a mere word, so there may be nothing in it to protect
      - send: tools/call
        params: {$$merge: [$asked.retry, {requestState: {$$altered: [$asked.result.requestState, start]}}]}
        expect: *not-accepted
        otherwise: requestState was accepted with a change at its start
      - send: tools/call
        params: {$$merge: [$asked.retry, {requestState: {$$altered: [$asked.result.requestState, middle]}}]}
        expect: *not-accepted
        otherwise: requestState was accepted with a change in its middle
      - send: tools/call
        params: {$$merge: [$asked.retry, {requestState: {$$altered: [$asked.result.requestState, end]}}]}
        expect: *not-accepted
        otherwise: requestState was accepted with a change at its end
      - send: tools/call
        params: {$$merge: [$asked.retry, {requestState: {$$altered: [$asked.result.requestState, halved]}}]}
        expect: *not-accepted
        otherwise: requestState was accepted without its second half
      - send: tools/call
        params: {$$merge: [$asked.retry, {requestState: {$$altered: [$asked.result.requestState, unsigned]}}]}
        expect: *not-accepted
        otherwise: requestState was accepted without its last part
