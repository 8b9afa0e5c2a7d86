client-scenarios:
  - id: member-order
    title: The members of a message may come in any order
    checks: client.reading.any-json
    needs: {launch: shared}
    mock:
      - reversed: true
    expect: {outcome: succeeded}
    otherwise: the client did not read a response whose result came before its id

  - id: indented
    title: A JSON body may be indented
    checks: client.reading.any-json
    implied-by: [client/http/json-response]
    needs: {transport: http, launch: shared}
    mock:
      - {stream: false, indent: true}
    expect: {outcome: succeeded}
    otherwise: the client did not read JSON that takes several lines

  - id: characters
    title: A string may hold any character, raw or escaped, and what looks like framing
    checks: client.reading.any-json
    implied-by: [client/http/sse-response]
    needs: {launch: shared}
    each:
      form: [{label: raw, escaped: false}, {label: escaped, escaped: true}]
    mock:
      - stream: {}
        escaped: $form.escaped
        result: {_meta: {com.example/text: "é 世界 \U0001F600 \u2028 \u2029 \u0085 \n\ndata: }{ \"id\": 0, \"method\""}}
    expect: {outcome: succeeded}
    otherwise: the client did not read a string with U+2028, an emoji and braces

  - id: utf-8
    title: Text is decoded as UTF-8, even where the network cuts a character
    checks: client.reading.any-json
    implied-by: [client/http/json-response, client/http/sse-response]
    each:
      type: [{label: JSON, stream: false}, {label: SSE, stream: {}}]
    # A cursor is text that the client sends back.
    mock:
      - on: tools/list
        when: {params: {cursor: {$$exists: false}}}
        stream: $type.stream
        split: true
        result: {nextCursor: é世界}
      - on: tools/list
        when: {params: {cursor: {$$exists: true}}}
        result: {tools: []}
    only-if: {requests: {tools/list: {$$contains: {params: {cursor: {$$type: string}}}}}}
    if-not: the client asks for no second page
    expect: {requests: {tools/list: {$$every: {params: {cursor: {$$anyOf: [é世界, {$$exists: false}]}}}}}}
    otherwise: the cursor é世界 came as UTF-8 in pieces that end inside a character, and the client sent back other text

  - id: large
    title: A message may have 300 kB
    checks: client.reading.large
    needs: {launch: shared}
    mock:
      - on: tools/list
        stream: {}
        result:
          tools:
            - $mock.tool
            - {name: verbose, description: $mock.padding, inputSchema: {type: object}}
    implied-by: [client/http/sse-response]
    expect: {outcome: succeeded}
    otherwise: the client did not read a tools/list result of 300 kB

  - id: batch
    title: A response may come in a batch
    checks: client.reading.batch
    mock:
      - {on: tools/list, stream: {}, batched: true}
    expect: {outcome: succeeded}
    otherwise: the client did not read a response inside an array
