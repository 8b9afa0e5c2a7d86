# The ways in which the HTML standard lets a server frame its events.
client-scenarios:
  - id: line-ends
    title: Lines may end in CRLF or in CR
    checks: client.sse.framing
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    each:
      ending: [{label: CRLF, text: "\r\n"}, {label: CR, text: "\r"}]
    mock:
      - stream: {newline: $ending.text}
    expect: {outcome: succeeded}
    otherwise: the client did not read events with these line ends

  - id: several-data-lines
    title: An event's data may take several lines
    checks: client.sse.framing
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    mock:
      - {stream: {}, indent: true}
    expect: {outcome: succeeded}
    otherwise: the client did not join the data lines of an event

  - id: pieces
    title: The network may cut a stream anywhere, even inside a CRLF or a character
    checks: client.sse.framing
    implied-by: [client/http/sse-response, client/sse/line-ends, client/sse/several-data-lines]
    needs: {launch: shared}
    each:
      ending: [{label: CRLF, text: "\r\n"}, {label: LF, text: "\n"}]
    mock:
      - stream: {newline: $ending.text}
        indent: true
        split: true
        result: {_meta: {com.example/greeting: "Grüße, 世界"}}
    expect: {outcome: succeeded}
    otherwise: the client did not read an event that came in several pieces

  - id: no-space
    title: The space after a field's colon is optional
    checks: client.sse.framing
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    mock:
      - stream: {space: false}
    expect: {outcome: succeeded}
    otherwise: the client did not read "data:" without a space after it

  - id: event-field
    title: The event field may be left out, or follow the data
    checks: client.sse.framing
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    each:
      field: [{label: left out, named: false, last: false}, {label: after the data, named: true, last: true}]
    mock:
      - stream: {named: $field.named, data-first: $field.last}
    expect: {outcome: succeeded}
    otherwise: the client did not read an event with its event field so placed

  - id: comments
    title: Comments may stand between events and inside them
    checks: client.sse.framing
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    mock:
      - stream: {lines: [": keep-alive", ":"], inside: [": data: not JSON"]}
    expect: {outcome: succeeded}
    otherwise: the client did not pass over lines that start with a colon

  - id: other-fields
    title: An event may have an id, a retry time and unknown fields
    checks: client.sse.framing
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    mock:
      - stream: {ids: true, retry: 100, inside: ["datum: not JSON", "flag", "retry: soon"]}
    expect: {outcome: succeeded}
    otherwise: the client did not read a stream with id, retry and unknown fields

  - id: byte-order-mark
    title: A stream may start with a byte-order mark
    checks: client.sse.framing
    implied-by: [client/http/sse-response, client/sse/event-field]
    mock:
      - stream: {bom: true, named: false}
    expect: {outcome: succeeded}
    otherwise: the client did not skip the byte-order mark before the first field

  - id: priming
    title: A stream may start with an event that has an id and empty data
    checks: client.sse.priming
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    mock:
      - stream: {prime: true}
    expect: {outcome: succeeded}
    otherwise: the client did not pass over an event with empty data

  - id: other-events
    title: Events of another type hold no messages
    checks: client.sse.other-events
    implied-by: [client/http/sse-response, client/sse/event-field]
    needs: {launch: shared}
    mock:
      - stream: {lines: ["event: ping", "data: still here"], named: false}
    expect: {outcome: succeeded}
    otherwise: the client did not pass over an event of the type ping, or kept that type for the next event
