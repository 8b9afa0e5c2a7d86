client-scenarios:
  - id: line-ends
    title: Lines may end in CRLF or in CR
    checks: client.sse.framing
    needs: {launch: shared}
    each:
      ending: [{label: CRLF, text: "\r\n"}, {label: CR, text: "\r"}]
    mock:
      - stream: {newline: $ending.text}
    expect: {outcome: succeeded}
    otherwise: the client did not read events with these line ends
