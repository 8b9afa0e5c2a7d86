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

  - id: result-text
    title: The characters of a tool's result reach the caller unchanged
    checks: client.reading.text
    implied-by: [client/reading/utf-8, client/reading/characters, client/sse/pieces, client/stdio/pieces]
    needs: {launch: shared}
    each:
      form:
        - {label: escaped, escaped: true, stream: {}}
        - {label: UTF-8, escaped: false, stream: false}
        - {label: UTF-8 in a stream, escaped: false, stream: {}}
    mock:
      - on: tools/call
        stream: $form.stream
        escaped: $form.escaped
        split: true
        result: {content: [{type: text, text: "é世\U0001F600${mock.word}"}]}
    only-if: &intact {output: {$$contains: "é世\U0001F600"}}
    if-not: the client does not print these characters in any form
    assume: {output: {$$contains: $mock.word}}
    expect: *intact
    otherwise: the result had characters outside ASCII, cut by the network, and the client printed other ones

  - id: large
    title: A message may have about a megabyte
    checks: client.reading.large
    needs: {launch: shared}
    implied-by: [client/http/json-response, client/http/sse-response]
    each:
      size:  # SSE libraries commonly limit an event to 1 MiB
        - {label: 900 kB in an event or a line, stream: {}, more: ""}
        - {label: 1.2 MB in a body or a line, stream: false, more: $mock.padding}
    mock:
      - on: tools/list
        stream: $size.stream
        result: {_meta: {com.example/padding: {a: $mock.padding, b: $mock.padding, c: $mock.padding, d: $size.more}}}
    expect: {outcome: succeeded}
    otherwise: the client did not read a tools/list result of this size

  - id: batch
    title: A response may come in a batch
    checks: client.reading.batch
    mock:
      - {on: tools/list, stream: {}, batched: true}
    expect: {outcome: succeeded}
    otherwise: the client did not read a response inside an array
