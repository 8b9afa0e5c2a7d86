# Each case begins a flow of its own, since state may be good for one use.
# A retry that gets `first_questions` again has started over.
scenarios:
  - id: extra-answer
    title: An answer that was not asked for is ignored
    checks: input-required.ignores-extra-responses
    implied-by: input-required/interleaved-flows
    each: {flow: flows}
    steps:
      - {send: $flow.method, params: $flow.params, assume: {result: {resultType: input_required}}, save: asked}
      - send: $flow.method
        params:
          $$merge:
            - $asked.retry
            - inputResponses: {$$merge: [{never_asked: {action: accept, content: {a: b}}}, $asked.retry.inputResponses]}
        expect: {result: {isError: {$$not: true}, inputRequests: {$$not: $flow.first_questions}}}
        otherwise: an extra entry in inputResponses made it fail or start over

  - id: abandoned-flow
    title: A flow that is never continued does not hold up the next
    checks: input-required.retry-not-assumed
    each: {flow: flows}
    steps:
      - {send: $flow.method, params: $flow.params, assume: {result: {resultType: input_required}}}
      - send: $flow.method
        params: $flow.params
        answers: $flow.answers
        expect: {result: {isError: {$$not: true}}}
        otherwise: it fails while an earlier flow is left open

  - id: interleaved-flows
    title: Two flows of one tool can take turns
    checks: statelessness.interleaving
    implied-by: input-required/abandoned-flow
    each: {flow: flows}
    steps:
      - {send: $flow.method, params: $flow.params, assume: {result: {resultType: input_required}}, save: first}
      - {send: $flow.method, params: $flow.params, assume: {result: {resultType: input_required}}, save: second}
      - send: $flow.method
        params: $first.retry
        expect: {result: {isError: {$$not: true}, inputRequests: {$$not: $flow.first_questions}}}
        otherwise: the first flow fails or starts over once a second has begun
      - send: $flow.method
        params: $second.retry
        expect: {result: {isError: {$$not: true}, inputRequests: {$$not: $flow.first_questions}}}
        otherwise: the second flow fails or starts over once the first has gone on
