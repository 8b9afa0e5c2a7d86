# HTTP may refuse a notification, and say why in an error.
scenarios:
  - id: finished-request
    title: Cancelling a finished or unknown request has no effect
    checks: cancellation.invalid-ignored
    needs: {alone: true}
    implied-by: messages/notifications-unanswered
    steps:
      - send: $server.probe
        assume: {result: {}}
        save: finished
      - notify: notifications/cancelled
        params: {requestId: $finished.sent.id, reason: It took too long.}
        expect: {$$anyOf: [{responses: []}, {status: {$$min: 400}}]}
        otherwise: it names a finished request, and should be ignored
      - notify: notifications/cancelled
        params: {requestId: never-sent}
        expect: {$$anyOf: [{responses: []}, {status: {$$min: 400}}]}
        otherwise: it names an unknown request, and should be ignored
      - send: $server.probe
        expect: {result: {}}

  - id: malformed
    title: A malformed cancellation has no effect
    checks: cancellation.invalid-ignored
    needs: {alone: true}
    implied-by: [messages/notifications-unanswered, cancellation/finished-request]
    each:
      params: [null, {requestId: {id: 1}, reason: 1}]  # null sends no params
    steps:
      - notify: notifications/cancelled
        params: $params
        expect: {$$anyOf: [{responses: []}, {status: {$$min: 400}}]}
        otherwise: it is malformed, and should be ignored
      - send: $server.probe
        expect: {result: {}}
