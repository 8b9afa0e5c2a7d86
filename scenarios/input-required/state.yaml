# State needs protecting only where it affects behaviour. That is known for the official fixture, and for a server that
# signs its state and reads it. Elsewhere a check warns, and only when the server shows that it relies on the state.
scenarios:
  - id: tampered-state
    title: The fixture that guards its state refuses every change to it
    checks: input-required.state-untrusted
    needs: {tool: test_input_required_result_tampered_state}
    steps:
      - &begin
        send: tools/call
        params: {name: test_input_required_result_tampered_state, arguments: {}}
        assume: &has-state
          result: {resultType: input_required, requestState: {$$type: string}}
        save: asked
      - send: tools/call
        params: {$$merge: [$asked.retry, {requestState: {$$join: [$asked.result.requestState, -TAMPERED]}}]}
        expect: &not-accepted
          $$not: {result: {resultType: complete, isError: {$$not: true}}}
        otherwise: requestState was accepted with text added to it
      - <<: *begin
        assume:
          result: {requestState: {$$type: string, $$not: {$$matches: "^[A-Za-z_-]{0,16}$"}}}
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

  - id: altered-state-answered
    title: A request with damaged state is still answered
    checks: input-required.state-untrusted
    each: {flow: flows-with-state, how: [middle, halved]}
    steps:
      - send: $flow.method
        params: {$$merge: [$flow.retry, {requestState: {$$altered: [$flow.retry.requestState, $how]}}]}
        answers: {action: cancel} # so that no work is left to excuse silence
        expect: {answered: true}
        otherwise: its requestState was damaged

  - id: wrong-signature
    title: A server that signs its state and reads it refuses a wrong signature
    checks: input-required.state-untrusted
    implied-by: input-required/tampered-state
    each: {flow: surely-signed-flows}
    steps: &signature
      - send: $flow.method
        params: $flow.retry
        expect: *not-accepted
        otherwise: the state was accepted though it cannot have been verified

  - id: signature-verified
    title: A server whose state looks signed checks the signature
    checks: input-required.state-verified
    implied-by: [input-required/tampered-state, input-required/wrong-signature]
    each: {flow: signed-flows}
    steps: *signature

  - id: forged-state
    title: A value that the client writes into the state does not reach the result
    checks: input-required.state-verified
    implied-by: [input-required/tampered-state, input-required/wrong-signature, input-required/signature-verified]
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
    title: A flow that checks its state refuses that of another request
    checks: input-required.state-bound-to-request
    implied-by: [input-required/tampered-state, input-required/wrong-signature, input-required/signature-verified]
    each: {flow: flow-pairs}
    steps:
      - send: $flow.method
        params: $flow.retry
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
