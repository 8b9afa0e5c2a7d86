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
    mock:
      - on: tools/call
        nth: 1
        stream: {prime: true, retry: 1200, interruptions: 2, lines: [": an event without an id"]}
        before:
          - {method: notifications/tools/list_changed}
        end: close
      - on: initialize
        result: {capabilities: {tools: {listChanged: true}}}
    expect:
      requests: {GET: {$$contains: {headers: {last-event-id: {$$exists: true}}}}}
      outcome: {$$not: hung}
      called: true
    otherwise: the connection closed twice after events with ids, and the client did not fetch the rest with Last-Event-ID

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
