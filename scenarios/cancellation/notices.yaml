# These also bring out the traffic that conformance/rules/cancellation.py judges.
scenarios:
  - id: finished-request
    title: Cancelling a finished or unknown request has no effect
    checks: cancellation.invalid-ignored
    needs: {alone: true, connection: shared}
    implied-by: messages/notifications-unanswered
    steps:
      - send: $server.probe
        assume: {result: {}}
        save: finished
      - notify: notifications/cancelled
        params: {requestId: $finished.sent.id, reason: It took too long.}
        # HTTP may refuse a notification, and say why in an error.
        expect: &ignored
          $$anyOf: [{responses: []}, {status: {$$min: 400}}]
      - notify: notifications/cancelled
        params: {requestId: never-sent}
        expect: *ignored
      - send: $server.probe
        expect: {result: {}}

  - id: malformed
    title: A malformed cancellation has no effect
    checks: cancellation.invalid-ignored
    needs: {alone: true, connection: shared}
    implied-by: [messages/notifications-unanswered, cancellation/finished-request]
    each:
      params: [null, {requestId: {id: 1}, reason: 1}]
    steps:
      - notify: notifications/cancelled
        params: $params
        expect: *ignored
      - send: $server.probe
        expect: {result: {}}

  - id: running-request
    title: Cancelling a running request leaves other requests alone
    checks: cancellation.races
    needs: {alone: true}
    each: {tool: running-tools}
    steps:
      - {send: tools/call, params: $tool.params, meta: {progressToken: to-be-cancelled}, start: cancelled}
      - {send: tools/call, params: $tool.params, start: other}
      # Gives both calls time to begin.
      - send: $server.probe
        assume: {result: {}}
      - cancel: cancelled
      # Two round trips show that the server has read the cancellation.
      - send: $server.probe
      - send: $server.probe
        expect: {result: {}}
      # By the end of this call, the cancelled one would have ended too.
      - wait: other
        expect:
          answered: true
          error: {$$not: {message: {$$matches: "(?i)\\bcancell?ed\\b"}}}
        otherwise: it ran beside a cancelled call, and was lost with it
      - send: $server.probe
        expect: {result: {}}
