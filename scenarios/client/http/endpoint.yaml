client-scenarios:
  - id: endpoint
    title: The client keeps the path and query of its URL
    checks: client.http.endpoint
    each:
      url: ["/Tenant-1/mcp?key=a%2Bb", "/tenant/mcp/?key=a%2Bb"]
    endpoint: $url
    # Some clients choose their transport by the end of the path.
    assume:
      $$anyOf: [{methods: {$$size: {$$min: 1}}}, {fetched: {$$size: {$$min: 1}}}]
    expect:
      called: true
      requests: {$$every: {$$every: {query: {$$matches: (^|&)key=a%2Bb(&|$)}}}}
    otherwise: the client's URL had this path and query, and a request went to another

  - id: redirect
    title: The client follows a 307 within the server's origin
    checks: client.http.redirect
    mock:
      - on: [tools/list, tools/call]
        when: {query: ""}
        status: 307
        headers: {Location: "/mcp?moved"}
    expect: {outcome: succeeded}
    otherwise: a POST got HTTP 307 with a Location on the same origin, and the client did not send it there
