scenarios:
  - id: replay-same-stream
    title: Resuming one request's stream brings nothing of another's
    checks: sessions.replay-same-stream
    needs: {connection: own}
    each: {request: resumable-request}
    steps:
      - send: $request.method
        params: $request.params
        meta: {progressToken: first-stream}
        save: first
      - send: $request.method
        params: $request.params
        meta: {progressToken: second-stream}
        assume: {result: {}}
        save: second
      - http: GET
        headers: {Last-Event-ID: $first.events.-1.id}
        start: resumed
      - send: $server.probe
      - send: $server.probe
      - wait: resumed
        save: replay
      - check: $replay
        expect:
          responses: {$$not: {$$contains: {id: {$$not: $first.id}, result: {}}}}
          progress: {$$not: {$$contains: {progressToken: second-stream}}}
        otherwise: the resumed stream carried a message of another request

  - id: resume-after-close
    title: A stream that the server closed early can be resumed to get the response
    checks: sessions.resume-after-close
    needs: {tool: test_reconnection}
    steps:
      - send: tools/call
        params: {name: test_reconnection, arguments: {}}
        expect: {answered: true}
        otherwise: its stream was closed early, and could not be resumed up to the response

  - id: one-get-stream
    title: With two GET streams open, a change is announced on only one
    checks: sessions.no-broadcast
    implied-by: sessions/no-broadcast
    needs:
      tool: test_trigger_tool_change
      capabilities: {tools: {listChanged: true}}
      connection: fresh
      alone: exclusive
    steps:
      - send: initialize
        assume: {result: {}}
      - notify: notifications/initialized
      - http: GET
        start: first
        assume: {status: 200}
      - http: GET
        start: second
        assume: {status: {$$exists: true}}
      - send: tools/call
        params: {name: test_trigger_tool_change, arguments: {}}
      - wait: connection
        assume: &announced
          notifications: {$$contains: {method: notifications/tools/list_changed}}
      # Streams have no order between them, so a copy gets the time of three requests to arrive.
      - send: $server.probe
      - send: $server.probe
      - send: $server.probe
      - wait: first
        save: one
      - wait: second
        save: other
      - check: [$one, $other]
        expect: {$$not: {$$every: *announced}}

  - id: one-get-stream-for-calls
    title: With two GET streams open, what a request gives rise to comes on only one
    checks: sessions.no-broadcast
    implied-by: [sessions/one-get-stream, sessions/no-broadcast]
    needs: {connection: fresh, alone: true}
    each: {request: announcing-request}
    steps:
      - send: initialize
        assume: {result: {}}
      - notify: notifications/initialized
      - {http: GET, start: first, assume: {status: 200}}
      - {http: GET, start: second, assume: {status: {$$exists: true}}}
      - send: $server.probe
      # A server may greet each stream in the same words.
      - {wait: first, save: before}
      - check: $before
        assume: {$$not: &notified {notifications: {$$contains: $request.notification}}}
      - {send: $request.method, params: $request.params, answers: $request.answers}
      - send: $server.probe
      - send: $server.probe
      - send: $server.probe
      - {wait: first, save: one}
      - {wait: second, save: other}
      - check: [$one, $other]
        assume: {$$contains: *notified}
      - check: [$one, $other]
        expect: {$$not: {$$every: *notified}}
        otherwise: one notification came on both GET streams
