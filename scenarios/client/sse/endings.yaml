client-scenarios:
  - id: stays-open
    title: The client does not wait for the end of a stream that has had its response
    checks: client.sse.open-stream
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    mock:
      - stream: {stays-open: true}
    expect: {outcome: succeeded}
    otherwise: the stream stayed open after the response, and the client's task did not succeed

  - id: resumes
    title: The client resumes a stream that the server closes before the response
    checks: client.sse.resumes
    implied-by: [client/http/sse-response, client/sse/priming]
    # The call's stream has an empty event and a notification, each with an id, and closes. The first GET that resumes
    # it has an empty event with an id, then a block with only a comment, and closes. The second gets the response.
    mock: &closed-twice
      - on: tools/call
        nth: 1
        stream: {prime: true, retry: 1200, interruptions: 2, lines: [": an event without an id"]}
        before:
          - {method: notifications/tools/list_changed}
        end: close
      - on: initialize
        result: {capabilities: {tools: {listChanged: true}}}
      - on: GET  # another stream, whose event is the latest when the client resumes
        when: {headers: {last-event-id: {$$exists: false}}}
        stream: {ids: true}
        delay: 0.6
        before:
          - {method: notifications/tools/list_changed}
    expect:
      requests: {GET: {$$contains: {headers: {last-event-id: {$$exists: true}}}}}
      outcome: {$$not: hung}
      called: true
    otherwise: the connection closed twice after events with ids, and the client did not fetch the rest with Last-Event-ID

  - id: own-stream
    title: A stream is resumed from its own last event, not from another stream's
    checks: client.sse.last-event-id
    needs: {revisions: "2025-11-25"}
    mock: *closed-twice
    only-if: {requests: {GET: {$$contains: {headers: {last-event-id: {$$exists: true}}}}}}
    if-not: the client resumes no stream
    expect:
      requests: {GET: {$$not: {$$contains: {headers: {last-event-id: {$$matches: ^GET}}}}}}  # the ids of the GET stream
    otherwise: the stream of tools/call closed, and the client's Last-Event-ID was that of its GET stream, which was open

  - id: resumes-any-stream
    title: A client that resumes streams does so however they break
    checks: client.sse.resumes-any
    implied-by: [client/sse/resumes]
    each:
      break:
        - {label: closed with a retry field, end: close, stream: {ids: true, retry: 50}}
        - {label: cut off, end: abort, stream: {ids: true, retry: 50}}
        - {label: closed without a retry field, end: close, stream: {ids: true}}
    wait: 5
    mock:
      - on: tools/call
        nth: 1
        stream: $break.stream
        before:
          - {method: notifications/message, params: {level: info, data: Working}}
        end: $break.end
      - on: initialize
        result: {capabilities: {logging: {}}}
    only-if: &resumed
      requests: {GET: {$$contains: {headers: {last-event-id: {$$exists: true}}}}}
      outcome: succeeded
    if-not: the client resumes no stream
    expect: *resumed
    otherwise: the stream ended like this after an event with an id, and the client did not get its result by a GET with Last-Event-ID

  - id: reopens
    title: A GET stream that the server closes is reopened with Last-Event-ID
    checks: client.sse.last-event-id
    needs: {revisions: "2025-11-25"}
    mock:
      - {on: GET, nth: 1, stream: {prime: true, retry: 300}, end: close}
      - {on: tools/call, delay: 0.7}
    only-if: {requests: {GET: {$$size: {$$min: 2}}}, $$not: {then: {$$contains: initialize}}}
    if-not: the client reopens no GET stream
    expect: {requests: {GET: {$$contains: {headers: {last-event-id: {$$exists: true}}}}}}
    otherwise: the GET stream closed after an event with an id, and the client reopened it without Last-Event-ID

  - id: not-resumed
    title: A stateless client resumes no stream
    checks: client.versions.nothing-removed
    implied-by: [client/versions/nothing-removed]
    needs: {transport: http}
    wait: 4
    mock:
      - {on: tools/list, nth: 1, stream: {prime: true, retry: 50}, end: close}
    expect: {methods: {$$not: {$$contains: GET}}}
    otherwise: a stream with event ids closed early, and the client sent a GET, which this revision does not have

  - id: reissues
    title: The client sends a request again, under a new id, when its stream breaks
    checks: client.sse.reissues
    # The specification does not say whether a stream that is closed early is broken, or only one that is cut off.
    each:
      end: [close, abort]
    cases: any
    mock:
      - {on: tools/list, nth: 1, stream: {}, end: $end}
    expect:
      requests:
        tools/list:
          $$contains: {id: {$$not: $seen.requests.tools/list.0.id}}
    otherwise: the stream of tools/list broke before its response, and the client did not send it again with a new id
