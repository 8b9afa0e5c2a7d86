scenarios:
  - id: resume-after-close
    title: A stream that the server closed early can be resumed to get the response
    checks: sessions.resume-after-close
    needs: {tool: test_reconnection}
    steps:
      # The fixture closes its stream before the response, and the suite resumes it.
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
      - {send: initialize, assume: {result: {}}}
      - {notify: notifications/initialized}
      - {http: GET, start: first, assume: {status: 200}}
      - {http: GET, start: second, assume: {status: {$$exists: true}}}
      - {send: tools/call, params: {name: test_trigger_tool_change, arguments: {}}}
      - wait: connection
        assume: {notifications: {$$contains: {method: notifications/tools/list_changed}}}
      # Streams have no order between them, so a copy gets the time of three requests to arrive.
      - {send: $server.probe}
      - {send: $server.probe}
      - {send: $server.probe}
      - {wait: first, save: one}  # what each stream has carried by now
      - {wait: second, save: other}
      - check: [$one.notifications, $other.notifications]
        expect: {$$not: {$$every: {$$contains: {method: notifications/tools/list_changed}}}}
        otherwise: notifications/tools/list_changed came on both GET streams
