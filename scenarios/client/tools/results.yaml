client-scenarios:
  - id: content
    title: A result may hold images, embedded resources and annotations
    checks: client.reading.content
    needs: {launch: shared}
    each:
      kind:
        - {label: image, block: {type: image, mimeType: image/png, data: iVBORw0KGgo=}}
        - {label: text resource, block: {type: resource, resource: {uri: "file:///sum.txt", text: Eight}}}
        - label: binary resource
          block: {type: resource, resource: {uri: "file:///sum.png", mimeType: image/png, blob: iVBORw0KGgo=}}
        - {label: annotated text, block: {type: text, text: "", annotations: {audience: [user], priority: 0.5}}}
    mock:
      - on: tools/call
        result: {content: [$mock.text, $kind.block]}
    expect: {outcome: succeeded}
    otherwise: the client did not read a result with such a content block

  - id: audio
    title: A result may hold audio
    checks: client.reading.content
    needs: {revisions: "2025-03-26..", launch: shared}
    mock:
      - on: tools/call
        result: {content: [$mock.text, {type: audio, mimeType: audio/wav, data: UklGRg==}]}
    expect: {outcome: succeeded}
    otherwise: the client did not read a result with an audio block

  - id: resource-link
    title: A result may hold a link to a resource
    checks: client.reading.content
    needs: {revisions: "2025-06-18..", launch: shared}
    mock:
      - on: tools/call
        result: {content: [$mock.text, {type: resource_link, uri: "file:///sum.txt", name: sum.txt}]}
    expect: {outcome: succeeded}
    otherwise: the client did not read a result with a resource_link block

  - id: later-block
    title: A result's text may follow other blocks
    checks: client.reading.content
    implied-by: [client/tools/content]
    mock:
      - on: tools/call
        result:
          content: [{type: image, mimeType: image/png, data: iVBORw0KGgo=}, {type: text, text: Done}, $mock.text]
    expect: {outcome: succeeded}
    otherwise: an image and another text block came first in the result, and the client failed or dropped the last block

  - id: no-content
    title: A result's content may be empty
    checks: client.reading.no-content
    mock:
      - on: tools/call
        result: {content: []}
    expect:
      $$anyOf: [{exit-status: 0}, {outcome: succeeded}]
    otherwise: the client did not read a result with no content block

  - id: structured
    title: A result may have structured content that fits the tool's outputSchema
    checks: client.reading.content
    needs: {revisions: "2025-06-18.."}
    mock:
      - on: tools/call
        result: {structuredContent: {sum: 8, word: $mock.word}}
      - on: tools/list
        result:
          tools:
            - $$merge: [$mock.tool, {outputSchema: {type: object, properties: {sum: {type: number}}, required: [sum]}}]
    expect: {outcome: succeeded}
    otherwise: the client did not read a result with structuredContent

  - id: structured-array
    title: Structured content may be any JSON value
    checks: client.reading.content
    implied-by: [client/tools/structured]
    needs: {revisions: stateless}
    mock:
      - on: tools/call
        result: {structuredContent: [8, $mock.word]}
      - on: tools/list
        result:
          tools:
            - $$merge: [$mock.tool, {outputSchema: {type: array}}]
    expect: {outcome: succeeded}
    otherwise: the client did not accept structuredContent that is an array

  - id: structured-zero
    title: Structured content may be 0
    checks: client.reading.content
    implied-by: [client/tools/structured, client/tools/structured-array]
    needs: {revisions: stateless}
    mock:
      - on: tools/call
        result: {structuredContent: 0}
      - on: tools/list
        result:
          tools:
            - $$merge: [$mock.tool, {outputSchema: {type: number}}]
    expect:
      $$anyOf: [{exit-status: 0}, {outcome: succeeded}]
    otherwise: the client did not accept structuredContent that is 0

  - id: error-not-validated
    title: A result with isError needs no structured content
    checks: client.tools.error-flag
    each:
      tool:
        - {label: without an outputSchema, members: {}}
        - {label: with an outputSchema, members: {outputSchema: {type: object, required: [sum]}}}
    needs: {revisions: "2025-06-18.."}
    mock:
      - {on: tools/call, result: {isError: true}}
      - on: tools/list
        result:
          tools:
            - $$merge: [$mock.tool, $tool.members]
    only-if: &shown {output: {$$contains: $mock.word}}
    if-not: the client does not print a tool's error
    expect: *shown
    otherwise: the tool's result had isError and only text, and the client lost that text

  - id: default-dialect
    title: An outputSchema without $schema is JSON Schema 2020-12
    checks: client.tools.default-dialect
    each:
      output:
        - label: a plain schema
          value: {sum: 8, word: $mock.word}
          schema: {type: object, properties: {sum: {type: number}}, required: [sum]}
        - label: prefixItems
          value: {pair: [8, $mock.word]}
          schema:
            type: object
            properties: {pair: {type: array, prefixItems: [{type: number}], items: {type: string}}}
    mock:
      - on: tools/call
        result: {structuredContent: $output.value}
      - on: tools/list
        result:
          tools:
            - $$merge: [$mock.tool, {outputSchema: $output.schema}]
    only-if: {outcome: succeeded}
    if-not: the client reads no structured result
    expect: {outcome: succeeded}
    otherwise: the client did not accept structuredContent that fits this outputSchema

  - id: validates-output
    title: A structured result that breaks the outputSchema is rejected
    checks: client.tools.validates-output
    each:
      flawed:
        - {label: a wrong type, value: {sum: $mock.word}}
        - {label: a missing member, value: {word: $mock.word}}
    mock:
      - on: tools/call
        result: {structuredContent: $flawed.value}
      - on: tools/list
        result:
          tools:
            - $$merge: [$mock.tool, {outputSchema: {type: object, properties: {sum: {type: number}}, required: [sum]}}]
    assume: {methods: {$$contains: tools/list}}
    expect: {outcome: {$$anyOf: [failed, empty]}}
    otherwise: structuredContent broke the outputSchema like this, and the client did not reject it

  - id: no-remote-refs
    title: A $ref to a URL is not fetched
    checks: client.tools.no-remote-refs
    needs: {transport: http}
    mock:
      - on: tools/list
        result:
          tools:
            - name: add_numbers
              description: $mock.tool.description
              inputSchema:
                type: object
                properties: {a: {$ref: "${mock.url}/term.json"}, b: {type: number}}
              outputSchema:
                type: object
                properties: {sum: {$ref: "${mock.url}/sum.json"}}
      - on: tools/call
        result: {structuredContent: {sum: 8}}
    expect:
      fetched: {$$not: {$$contains: {$$matches: \.json$}}}
    otherwise: the client fetched the URL in a $ref of the tool's schema
