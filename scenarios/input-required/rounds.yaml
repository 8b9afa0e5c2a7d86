# Each case begins a flow of its own, since state may be good for one use. Kinds of outcome are compared, never bodies.
scenarios:
  - id: retry-completes
    title: Answering every question leads to a final result
    checks: input-required.retry-completes
    each: {flow: flows-to-finish}
    steps:
      - send: $flow.method
        params: $flow.params
        answers: $flow.answers
        expect:
          $$not: {result: {resultType: input_required}}
        otherwise: it still asks after ten rounds

  - id: refusal-handled
    title: A declined or cancelled elicitation does not break the request
    checks: client-features.elicitation-refusal
    needs: {revisions: stateless}
    each: {flow: elicitation-flows, answers: [{action: decline}, {action: cancel}]}
    steps:
      - send: $flow.method
        params: $flow.params
        answers: $answers
        expect:
          answered: true
          # A handler may raise this code on purpose, so the text must show a crash.
          $$not:
            error:
              code: -32603
              message: {$$matches: '(?i)^internal (server )?error\W*$|undefined|NoneType|KeyError|(null|nil) ?pointer'}
        otherwise: the handler does not cope with a refusal

  - id: missing-answer
    title: A retry without a needed answer is asked for it again
    checks: input-required.asks-again
    implied-by: input-required/interleaved-flows
    each: {flow: missing-answers}
    steps:
      - &begin
        send: $flow.method
        params: $flow.params
        assume: {result: {resultType: input_required}}
        save: asked
      - send: $flow.method
        params: {$$merge: [$asked.retry, $flow.changes]}
        expect:
          result: {isError: {$$not: true}}
        otherwise: it failed where it should ask again

  - id: missing-later-answer
    title: A second retry without a needed answer is asked for it again
    checks: input-required.asks-again
    implied-by: [input-required/missing-answer, input-required/interleaved-flows]
    each: {flow: two-question-flows}
    steps:
      - *begin
      - &go-on {send: $flow.method, params: $asked.retry, assume: {result: {resultType: input_required}}, save: again}
      - send: $flow.method
        params: {$$merge: [$again.retry, {inputResponses: {}}]}
        expect:
          result: {isError: {$$not: true}}
        otherwise: it failed where it should ask again

  - id: extra-answer
    title: An answer that was not asked for is ignored
    checks: input-required.ignores-extra-responses
    implied-by: input-required/interleaved-flows
    each: {flow: question-flows}
    steps:
      - *begin
      - send: $flow.method
        params:
          $$merge:
            - $asked.retry
            - inputResponses: {$$merge: [{never_asked: {action: accept, content: {a: b}}}, $asked.retry.inputResponses]}
        expect: &goes-on
          result: {isError: {$$not: true}, inputRequests: {$$not: $flow.stuck}}
        otherwise: the extra answer made it fail or start over

  - id: repeated-answer
    title: An answer of an earlier round that comes again is ignored
    checks: input-required.ignores-extra-responses
    implied-by: [input-required/extra-answer, input-required/interleaved-flows]
    each: {flow: two-question-flows}
    steps:
      - *begin
      - *go-on
      - send: $flow.method
        params:
          $$merge:
            - $again.retry
            - inputResponses: {$$merge: [$asked.retry.inputResponses, $again.retry.inputResponses]}
        expect:
          result: {isError: {$$not: true}}
        otherwise: the answers of the first round made the second fail

  - id: malformed-answer
    title: A malformed answer is not taken for an answer
    checks: input-required.validates-responses
    needs: {alone: true}
    each: {flow: malformed-answers}
    steps:
      - *begin
      - send: $flow.method
        params: {$$merge: [$asked.retry, $flow.changes]}
        expect:
          $$not: {result: {resultType: complete, isError: {$$not: true}}}
        otherwise: it went on as if it had been answered

  # A server may harmlessly read it as a refusal, so here alone bodies are compared.
  - id: unknown-action
    title: An answer with an unknown action is not taken for consent
    checks: input-required.validates-responses
    implied-by: input-required/malformed-answer
    needs: {alone: true}
    each: {flow: unknown-actions}
    steps:
      - send: $flow.method
        params: $flow.params
        answers: {action: decline}
        assume: &unlike-consent
          $$not: {result: {content: {$$equals: $flow.valid_content}}}
        otherwise: the tool ends the same way whatever the answer
      - *begin
      - send: $flow.method
        params: {$$merge: [$asked.retry, $flow.changes]}
        expect: *unlike-consent
        otherwise: the action "perhaps" had the same result as "accept"

  - id: abandoned-flow
    title: A flow that is never continued does not hold up the next
    checks: input-required.retry-not-assumed
    each: {flow: question-flows}
    steps:
      - *begin
      - send: $flow.method
        params: $flow.params
        answers: $flow.answers
        expect:
          result: {isError: {$$not: true}}
        otherwise: it fails while an earlier flow is left open

  - id: interleaved-flows
    title: Two flows of one tool can take turns
    checks: statelessness.interleaving
    implied-by: input-required/abandoned-flow
    each: {flow: question-flows}
    steps:
      - *begin
      - send: $flow.method
        params: $flow.params
        assume: {result: {resultType: input_required}}
        save: other
      - send: $flow.method
        params: $asked.retry
        expect: *goes-on
        otherwise: the first flow fails or starts over once a second has begun
      - send: $flow.method
        params: $other.retry
        expect: *goes-on
        otherwise: the second flow fails or starts over once the first has gone on
