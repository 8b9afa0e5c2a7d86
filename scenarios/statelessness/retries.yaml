scenarios:
  - id: retry-on-any-instance
    title: A flow goes on over another connection or process, and on each replica
    checks: input-required.retry-independent
    implied-by: [statelessness/explicit-state, input-required/interleaved-flows]
    each: {flow: flows, peer: peers}
    steps:
      - {send: $flow.method, params: $flow.params, assume: {result: {resultType: input_required}}, save: asked}
      - send: $flow.method
        params: $asked.retry
        via: $peer.name
        # It neither fails nor asks the first questions again.
        expect: {result: {isError: {$$not: true}, inputRequests: {$$not: $flow.first_questions}}}
        otherwise: >-
          the flow goes on only where it began; share the key that seals requestState, and keep nothing of it in memory
