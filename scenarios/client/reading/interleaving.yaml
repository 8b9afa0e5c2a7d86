# The notifications come in one write with the response. `split: false` keeps scripts that split out of a shared launch.
client-scenarios:
  - id: log-first
    title: Log messages may come before the response
    checks: client.reading.interleaved
    implied-by: [client/http/sse-response]
    needs: {revisions: handshake, launch: shared}
    mock:
      - on: [initialize, tools/list, tools/call]
        stream: {}
        split: false
        before:
          - {method: notifications/message, params: {level: info, data: Working}}
          - {method: notifications/message, params: {level: error, logger: cache, data: {result: miss, id: 1}}}
          - {method: notifications/message, params: {level: notice, data: [1, null]}}
          - {method: notifications/message, params: {level: emergency, data: 0}}
      - on: initialize
        result: {capabilities: {logging: {}}}
    expect: {outcome: succeeded}
    otherwise: notifications/message of several levels and kinds of data came just before the response, and the client's task did not succeed

  - id: progress-first
    title: Progress may come before the response
    checks: client.reading.interleaved
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    mock:
      - when: {params: {_meta: {progressToken: {$$exists: true}}}}
        stream: {}
        split: false
        before:
          - {method: notifications/progress, params: {progressToken: $request.params._meta.progressToken, progress: 0}}
          - method: notifications/progress
            params: {progressToken: $request.params._meta.progressToken, progress: 0.5, total: 1, message: Half}
    only-if:
      requests: {tools/call: {$$contains: {params: {_meta: {progressToken: {$$exists: true}}}}}}
    if-not: the client asks for no progress
    expect: {outcome: succeeded}
    otherwise: two notifications/progress came just before the response, and the client's task did not succeed

  - id: list-changed
    title: The list of tools may change during a call
    checks: client.reading.interleaved
    implied-by: [client/http/sse-response, client/reading/log-first]
    needs: {revisions: handshake}
    mock:
      - on: tools/call
        nth: 1
        before:
          - {method: notifications/tools/list_changed}
      - on: initialize
        result: {capabilities: {tools: {listChanged: true}}}
    expect: {outcome: succeeded}
    otherwise: notifications/tools/list_changed came just before the response, and the client's task did not succeed

  - id: unknown-notification
    title: An unknown notification may come before the response
    checks: client.reading.unknown-notification
    implied-by: [client/http/sse-response, client/reading/log-first]
    needs: {launch: shared}
    mock:
      - on: [tools/list, tools/call]
        stream: {}
        split: false
        before:
          - {method: notifications/com.example/working}
    expect: {outcome: succeeded}
    otherwise: notifications/com.example/working came just before the response, and the client's task did not succeed

  - id: stray-cancellation
    title: A cancellation for an unknown request is ignored
    checks: client.failures.stray-cancellation
    implied-by: [client/http/sse-response, client/reading/log-first]
    needs: {launch: shared}
    mock:
      - on: tools/call
        stream: {}
        before:
          - {method: notifications/cancelled, params: {requestId: never-sent}}
    expect: {outcome: succeeded}
    otherwise: notifications/cancelled named an unknown request, and the client's task did not succeed

  - id: late-response
    title: A response to no open request is ignored
    checks: client.reading.late-response
    mock:
      - on: [tools/list, tools/call]
        before:
          - {id: 987654, error: {code: -32603, message: Too late}}
    expect: {outcome: succeeded}
    otherwise: a response with another id came first, and the client's task did not succeed

  - id: other-id
    title: A response with another id is not taken for the result
    checks: client.reading.matches-id
    needs: {transport: http}
    wait: 2
    mock:
      - {on: tools/call, envelope: {id: 987654}}
    expect: {outcome: {$$not: succeeded}}
    otherwise: the response to tools/call had another id, and the client took it for its result
