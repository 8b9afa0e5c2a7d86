# Will a flow survive a load balancer and a restart?
scenarios:
  - id: answers-not-remembered
    title: A finished flow does not answer the next one on its connection
    checks: statelessness.interleaving
    implied-by: input-required/interleaved-flows
    needs: {connection: own}
    each: {flow: flows-that-may-remember}
    steps:
      - {send: $flow.method, params: $flow.params, answers: $flow.answers, assume: {result: {resultType: complete}}}
      - {send: $flow.method, params: $flow.params, via: second, assume: &asks {result: {resultType: input_required}}}
      - send: $flow.method
        params: $flow.params
        expect: *asks
        otherwise: it asks on other connections, but no longer on the one that has answered

  - id: explicit-state
    title: A flow that hands out no state keeps none with its connection
    checks: statelessness.explicit-state
    each: {flow: flows-without-state}
    steps:
      # A retry that is the same each time holds no identifier.
      - {send: $flow.method, params: $flow.params, assume: {retry: $flow.retry}}
      - send: $flow.method
        params: $flow.retry
        via: second
        expect: &goes-on
          result: {isError: {$$not: true}, inputRequests: {$$not: $flow.stuck}}
        otherwise: the retry works only on the connection that was asked, though nothing in it names that flow

  - id: retry-on-any-instance
    title: A flow goes on over another connection or process, and on each replica
    checks: input-required.retry-independent
    implied-by: [statelessness/explicit-state, input-required/interleaved-flows]
    each: {flow: flows, peer: peers}
    steps:
      - {send: $flow.method, params: $flow.params, assume: *asks, save: asked}
      - send: $flow.method
        params: $asked.retry
        via: $peer.name
        expect: *goes-on
        otherwise: &stays-behind >-
          the flow goes on only where it began; share the key that seals requestState, and keep nothing of the flow
          in memory

  - id: round-robin
    title: A flow ends well when each round goes to the next instance
    checks: input-required.retry-independent
    implied-by: [statelessness/explicit-state, statelessness/retry-on-any-instance, input-required/interleaved-flows]
    each: {flow: all-flows}
    steps:
      - send: $flow.method
        params: $flow.params
        answers: $flow.answers
        via: round-robin
        expect:
          result: {resultType: {$$not: input_required}, isError: {$$not: true}}
        otherwise: *stays-behind

  - id: retry-after-restart
    title: A flow goes on after the server restarts
    checks: input-required.retry-independent
    implied-by: [statelessness/explicit-state, statelessness/retry-on-any-instance, statelessness/round-robin]
    needs: {alone: true}
    each: {flow: flows-across-restart}
    steps:
      - {send: $flow.method, params: $flow.retry, expect: *goes-on, otherwise: *stays-behind}
