# These ask only for a refusal. The rule http/origin-status judges its status.
scenarios:
  - id: origin
    title: No request from a foreign Origin is served
    checks: http.origin
    each: {origin: foreign-origin, request: requests}
    steps:
      - send: $request.method
        params: $request.params
        headers: {Origin: $origin}
        expect: {result: {$$exists: false}}
        otherwise: its Origin is foreign

  - id: origin-null
    title: A local server does not serve the Origin null
    checks: http.origin-null
    implied-by: [http/origin, http/origin-lookalikes]
    needs: {server: {local: true}}
    steps:
      - send: $server.probe
        headers: {Origin: "null"}
        expect: {result: {$$exists: false}}
        otherwise: its Origin is null

  - id: origin-in-session
    title: A foreign Origin is refused on initialize, notifications, responses, GET and DELETE
    checks: http.origin
    implied-by: http/origin
    needs: {revisions: handshake, connection: fresh}
    each: {origin: foreign-origin}
    steps:
      - send: initialize
        headers: {Origin: $origin}
        expect: {result: {$$exists: false}}
        otherwise: its Origin is foreign
      - {send: initialize, assume: {result: {}}}
      - notify: notifications/initialized
        headers: {Origin: $origin}
        expect: {status: {$$min: 400}}
        otherwise: its Origin is foreign
      - {notify: notifications/initialized}
      - raw: {jsonrpc: "2.0", id: long-finished, result: {}}
        headers: {Origin: $origin}
        expect: {status: {$$min: 400}}
        otherwise: its Origin is foreign
      - http: GET
        headers: {Origin: $origin}
        expect: {status: {$$min: 400}}
        otherwise: its Origin is foreign
      - http: DELETE
        headers: {Origin: $origin}
        expect: {status: {$$min: 400}}
        otherwise: its Origin is foreign

  - id: origin-on-notification
    title: A notification from a foreign Origin is refused
    checks: http.origin
    implied-by: http/origin
    needs: {revisions: stateless}
    each: {origin: foreign-origin}
    steps:
      - {notify: notifications/no-such-thing, assume: {status: 202}}
      - notify: notifications/no-such-thing
        headers: {Origin: $origin}
        expect: {status: {$$min: 400}}
        otherwise: its Origin is foreign

  - id: origin-on-listen
    title: No subscription is opened for a foreign Origin
    checks: http.origin
    implied-by: http/origin
    needs:
      revisions: stateless
      capabilities: {$$contains: {listChanged: true}}
    each: {origin: foreign-origin}
    steps:
      - send: subscriptions/listen
        params: {notifications: {toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true}}
        headers: {Origin: $origin}
        start: listen
        assume: {$$anyOf: [{ended: true}, {messages: {$$size: {$$min: 1}}}]}
        save: reply
      - check: $reply
        expect: {notifications: []}
        otherwise: subscriptions/listen was served for a foreign Origin
