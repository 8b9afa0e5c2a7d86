# State needs protecting only where it affects behaviour. That is known for the official fixture alone, so elsewhere a
# check warns, and only when the server shows that it relies on the state.
scenarios:
  - id: tampered-state
    title: The fixture that guards its state refuses every change to it
    checks: input-required.state-untrusted
    needs: {tool: test_input_required_result_tampered_state}
    each: {how: [start, middle, end, halved, unsigned]} # changed at one of three places, or cut short
    steps:
      - send: tools/call
        params: {name: test_input_required_result_tampered_state, arguments: {}}
        assume: &has-state
          result: {resultType: input_required, requestState: {$$type: string}}
        save: asked
      - send: tools/call
        params:
          $$merge: [$asked.retry, {requestState: {$$join: [$asked.result.requestState, -TAMPERED]}}]
        expect: &not-accepted
          $$not: {result: {resultType: complete, isError: {$$not: true}}}
        otherwise: requestState was accepted with text added to it
      - check: $asked.result
        assume: {requestState: {$$not: {$$matches: "^[A-Za-z_-]{0,16}$"}}}
        otherwise: the state is a mere word, so there may be nothing in it to protect
      - send: tools/call
        params: &altered
          $$merge: [$asked.retry, {requestState: {$$altered: [$asked.result.requestState, $how]}}]
        expect: *not-accepted
        otherwise: the altered requestState was accepted

  - id: altered-state-answered
    title: A request with damaged state is still answered
    checks: input-required.state-untrusted
    each: {flow: flows-with-state, how: [middle, halved]}
    steps:
      - &begin
        send: $flow.method
        params: $flow.params
        assume: *has-state
        save: asked
      - send: $flow.method
        params: *altered
        expect: {answered: true}

  - id: signature-verified
    title: A server that signs its state and reads it also checks the signature
    checks: input-required.state-verified
    implied-by: input-required/tampered-state
    each: {flow: signed-flows, how: [end, unsigned]}
    steps:
      - *begin
      - &refuses-nonsense
        send: $flow.method
        params: {$$merge: [$asked.retry, {requestState: nonsense}]}
        assume: &refused
          $$anyOf: [{error: {}}, {result: {isError: true}}]
        otherwise: it does not check its state
      - send: $flow.method
        params: *altered
        expect:
          $$anyOf: [*refused, {result: {resultType: input_required}}]
        otherwise: the state was accepted with a wrong signature or none

  - id: forged-state
    title: A value that the client writes into the state does not reach the result
    checks: input-required.state-verified
    implied-by: [input-required/tampered-state, input-required/signature-verified]
    each: {flow: forged-states}
    steps:
      - send: $flow.method
        params: $flow.params
        expect: &no-mark
          $$not:
            result:
              isError: {$$not: true}
              $$anyOf:
                - content: {$$contains: {text: {$$contains: $flow.mark}}}
                - contents: {$$contains: {text: {$$contains: $flow.mark}}}
                - messages: {$$contains: {content: {text: {$$contains: $flow.mark}}}}
        otherwise: the result holds a value that the client wrote into requestState

  - id: state-of-another-request
    title: A flow that checks its state refuses that of another flow
    checks: input-required.state-bound-to-request
    implied-by: [input-required/tampered-state, input-required/signature-verified]
    each: {flow: flow-pairs}
    steps:
      - *begin
      - *refuses-nonsense
      - send: $flow.other.method
        params: $flow.other.params
        assume: *has-state
        save: other
      - send: $flow.method
        params: {$$merge: [$asked.retry, {requestState: $other.result.requestState}]}
        expect: *not-accepted
        otherwise: the state of another request was accepted

  - id: state-of-other-arguments
    title: State does not carry the arguments of one request into another
    checks: input-required.state-bound-to-request
    implied-by: input-required/state-of-another-request
    each: {flow: marked-flows}
    steps:
      - send: $flow.method
        params: $flow.marked
        assume: *has-state
        save: asked
      - send: $flow.method
        params: {$$merge: [$asked.retry, $flow.params]}
        answers: $flow.answers
        expect: *no-mark
        otherwise: the result is for the arguments that the state was issued for, not those that were sent
