# The rule client/pagination/opaque judges each cursor. A request with any other cursor gets the last page.
client-scenarios:
  - id: follows
    title: The client follows nextCursor to the last of five pages
    checks: client.pagination.follows
    implied-by: [client/pagination/opaque]
    mock:
      - on: tools/list
        when: {params: {cursor: {$$exists: false}}}
        result: {tools: [{$$merge: [$mock.tool, {name: first}]}], nextCursor: "007"}
      - on: tools/list
        when: {params: {cursor: "007"}}
        result: {tools: [{$$merge: [$mock.tool, {name: second}]}], nextCursor: "eyJQYWdlIjozfQ+/=="}
      - on: tools/list
        when: {params: {cursor: "eyJQYWdlIjozfQ+/=="}}
        split: true
        result: {tools: [{$$merge: [$mock.tool, {name: third}]}], nextCursor: " {\"Seite\": \"%41 é 世\"} "}
      - on: tools/list
        when: {params: {cursor: " {\"Seite\": \"%41 é 世\"} "}}
        stream: {}
        split: true
        result: {tools: [{$$merge: [$mock.tool, {name: fourth}]}], nextCursor: "last é"}
    expect:
      requests: {tools/list: {$$contains: {params: {cursor: "last é"}}}}
      called: true
    otherwise: add_numbers was on the last of five pages, and the client did not get there

  - id: keeps-pages
    title: The client keeps the tools of earlier pages
    checks: client.pagination.follows
    mock:
      - on: tools/list
        when: {params: {cursor: {$$exists: false}}}
        result: {nextCursor: second}
      - on: tools/list
        when: {params: {cursor: second}}
        result: {tools: [{$$merge: [$mock.tool, {name: other}]}]}
    only-if: {requests: {tools/list: {$$contains: {params: {cursor: second}}}}}
    if-not: the client asks for no second page
    expect: {called: true}
    otherwise: add_numbers was on the first of two pages, and the client did not call it

  - id: page-size
    title: A short or empty page does not end the list
    checks: client.pagination.page-size
    implied-by: [client/pagination/opaque]
    mock:
      - on: tools/list
        when: {params: {cursor: {$$exists: false}}}
        result:
          tools: [{$$merge: [$mock.tool, {name: first}]}, {$$merge: [$mock.tool, {name: second}]}]
          nextCursor: empty
      - on: tools/list
        when: {params: {cursor: empty}}
        result: {tools: [], nextCursor: last}
    only-if: {requests: {tools/list: {$$contains: {params: {cursor: empty}}}}}
    if-not: the client asks for no second page
    expect: {requests: {tools/list: {$$contains: {params: {cursor: last}}}}}
    otherwise: the second page was empty and had a nextCursor, and the client stopped there

  - id: empty-cursor
    title: An empty nextCursor does not end the list
    checks: client.pagination.empty-cursor
    implied-by: [client/pagination/page-size]
    mock:
      - on: tools/list
        when: {params: {cursor: {$$exists: false}}}
        result: {tools: [{$$merge: [$mock.tool, {name: first}]}], nextCursor: second}
      - on: tools/list
        when: {params: {cursor: second}}
        result: {tools: [{$$merge: [$mock.tool, {name: second}]}], nextCursor: ""}
    only-if: {requests: {tools/list: {$$contains: {params: {cursor: second}}}}}
    if-not: the client asks for no second page
    expect: {requests: {tools/list: {$$contains: {params: {cursor: ""}}}}}
    otherwise: the second page had the nextCursor "", and the client did not ask for the third with it
