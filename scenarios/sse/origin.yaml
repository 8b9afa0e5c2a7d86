scenarios:
  - id: origin
    title: A POST from a foreign Origin is not served
    checks: sse.origin
    needs: {transport: sse}
    each: {origin: foreign-origin}
    steps:
      - send: $server.probe
        headers: {Origin: $origin}
        expect: {result: {$$exists: false}}
        otherwise: its Origin is foreign

  - id: origin-on-stream
    title: No stream is opened for a foreign Origin
    checks: sse.origin
    implied-by: sse/origin
    # Some servers of this transport drop their client when another connects.
    needs: {transport: sse, connection: own, alone: true}
    each: {origin: foreign-origin}
    steps:
      - http: GET
        url: $server.url
        headers: {Accept: text/event-stream, Origin: $origin}
        expect: {status: {$$min: 400}}
        otherwise: its Origin is foreign
      - http: GET
        url: $server.url
        headers: {Accept: text/event-stream}
        assume: {status: 200}
