# These ask only for a refusal. The rules of this area judge its status and its challenge.
# They are for a server that refuses a client's first request: one that lets anyone in may leave any method open.
scenarios:
  - id: invalid-token
    title: A client with an invalid token is not let in
    checks: authorization.token-validated
    needs: {credentials: false, connection: fresh}
    each: {stranger: invalid-tokens}
    steps:
      - send: $stranger.method
        headers: $stranger.headers
        expect: &refusal
          result: {$$exists: false}

  - id: every-method
    title: No method is served without a valid token
    checks: authorization.token-validated
    implied-by: [authorization/invalid-token, authorization/after-good-request]
    needs: {credentials: false}
    each: {stranger: strangers, request: guarded-requests}
    steps:
      - &attempt
        send: $request.method
        params: $request.params
        headers: $stranger.headers
        expect: *refusal

  - id: after-good-request
    title: A good request does not vouch for the next one on its socket or session
    checks: authorization.token-validated
    implied-by: authorization/invalid-token
    needs: {credentials: false, connection: own}
    each: {stranger: strangers, request: guarded-request}
    steps:
      - send: $request.method
        params: $request.params
        assume: {result: {}}
      - *attempt

  - id: every-verb
    title: A session's notifications, GET and DELETE need a valid token too
    checks: authorization.token-validated
    implied-by: [authorization/invalid-token, authorization/after-good-request, authorization/status]
    needs: {credentials: false, revisions: handshake, connection: fresh}
    each: {stranger: strangers}
    steps:
      - send: initialize
        assume: {result: {}}
      - notify: notifications/initialized
      - notify: notifications/roots/list_changed
        headers: $stranger.headers
        expect: &error-status
          status: {$$min: 300}
        otherwise: &served it was served without a valid token
      - http: GET
        headers: $stranger.headers
        expect: *error-status
        otherwise: *served
      - http: DELETE
        headers: $stranger.headers
        expect: *error-status
        otherwise: *served

  - id: listen
    title: No subscription is opened without a valid token
    checks: authorization.token-validated
    implied-by: [authorization/invalid-token, authorization/after-good-request]
    needs: {credentials: false, revisions: stateless}
    each: {stranger: strangers}
    steps:
      - send: subscriptions/listen
        params: {notifications: {toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true}}
        headers: $stranger.headers
        start: listen
        assume: {$$anyOf: [{ended: true}, {messages: {$$size: {$$min: 1}}}]}
        save: reply
      - check: $reply
        expect: {notifications: []}
        otherwise: *served

  - id: own-scheme
    title: A server with a scheme of its own serves nothing without a valid key
    checks: authorization.own-scheme
    needs: {credentials: false}
    each: {stranger: keyless-strangers, request: guarded-requests}
    steps:
      - send: $request.method
        params: $request.params
        headers: $stranger.headers
        expect:
          $$anyOf: [*refusal, {result: {isError: true}}]
        otherwise: it was served without a valid key
