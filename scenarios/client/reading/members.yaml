client-scenarios:
  - id: open-members
    title: A result, its _meta and the capabilities may have further members
    checks: client.reading.open-members
    needs: {launch: shared}
    mock:
      - result: {futureMember: {nested: [1, null]}, _meta: {com.example/trace: {span: 1}}}
      - on: [initialize, server/discover]
        result: {capabilities: {futureCapability: {enabled: true}, experimental: {com.example/feature: {}}}}
    expect: {outcome: succeeded}
    otherwise: results had the unknown members futureMember and futureCapability, and the client's task did not succeed

  - id: unknown-members
    title: A tool, a content block and a capability may have unknown members
    checks: client.reading.unknown-members
    needs: {launch: shared}
    mock:
      - on: tools/list
        result:
          tools:
            - $mock.tool
            - $$merge:
                - $mock.tool
                - name: newer
                  inputSchema: {type: object, properties: {}, x-future: 1}
                  annotations: {futureHint: true}
                  futureMember: 1
      - on: tools/call
        result:
          content:
            - $mock.text
            - {type: text, text: More, futureMember: 1, annotations: {futureMember: 1}}
      - on: [initialize, server/discover]
        result: {capabilities: {tools: {futureMember: true}}}
      - on: initialize
        result: {serverInfo: {futureMember: 1}}
    expect: {outcome: succeeded}
    otherwise: nested objects had the unknown member futureMember, and the client's task did not succeed

  - id: unknown-envelope
    title: A response may have an unknown member beside its result
    checks: client.reading.unknown-members
    needs: {launch: shared}
    mock:
      - {on: tools/list, result: {}, envelope: {futureMember: 1}}
    expect: {outcome: succeeded}
    otherwise: a response had the unknown member futureMember, and the client's task did not succeed

  - id: bare-tool
    title: A tool may have only a name and an inputSchema without properties
    checks: client.reading.optional-members
    needs: {launch: shared}
    mock:
      - on: tools/list
        result:
          tools: [$mock.tool, {name: bare, inputSchema: {type: object}}]
    expect: {outcome: succeeded}
    otherwise: another tool had no description and no properties, and the client's task did not succeed

  - id: bare-server
    title: A server may leave out every optional member
    checks: client.basics.call
    # The usual replies lack these members too, but the more generous mocks have them.
    mock:
      - on: [initialize, server/discover]
        result: {instructions: $$omit, capabilities: {tools: {listChanged: $$omit}}}
      - on: initialize
        result: {serverInfo: {title: $$omit}}
      - on: tools/call
        result: {isError: $$omit, structuredContent: $$omit}
    expect: {outcome: succeeded}
    otherwise: >-
      the client succeeds only where the server sends optional members; it needs one of instructions,
      capabilities.tools.listChanged, serverInfo.title, isError and structuredContent

  - id: schemas
    title: Another tool may have any valid name and inputSchema
    checks: client.reading.schemas
    implied-by: [client/reading/bare-tool]
    needs: {launch: shared}
    each:
      other:
        - label: a boolean schema, and a property without a type
          tool: {name: open, inputSchema: {type: object, properties: {any: true, untyped: {}, mixed: {enum: [1, null]}}}}
        - label: a recursive $ref
          tool:
            name: tree
            inputSchema:
              type: object
              properties: {root: {$ref: "#/$defs/node"}}
              $defs: {node: {type: object, properties: {children: {type: array, items: {$ref: "#/$defs/node"}}}}}
        - label: draft-07, and an array without items
          tool:
            name: older
            inputSchema:
              $schema: http://json-schema.org/draft-07/schema#
              type: object
              properties: {list: {type: array}}
        - label: a name of 128 characters with dots
          tool:
            name: 3d.Models.abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopqrstuvwxyz0123456789.Get-by_id
            inputSchema: {type: object, additionalProperties: false}
    mock:
      - on: tools/list
        result: {tools: [$mock.tool, $other.tool]}
    expect: {outcome: succeeded}
    otherwise: another tool had this, and the client's task did not succeed

  - id: optional-members
    title: A server and its tools may have every optional member
    checks: client.reading.optional-members
    implied-by: [client/reading/bare-tool, client/reading/schemas]
    needs: {revisions: "2025-11-25..", launch: shared}
    mock:
      - on: tools/list
        result:
          tools:
            - $mock.tool
            - name: full_tool-2
              title: A full tool
              icons: [{src: "data:image/png;base64,AAAA", mimeType: image/png, sizes: [48x48], theme: dark}]
              annotations: {title: Full, readOnlyHint: true, openWorldHint: false}
              inputSchema:
                type: object
                $defs: {size: {type: integer}}
                properties:
                  size: {$ref: "#/$defs/size"}
                  note: {type: [string, "null"]}
                  choice: {anyOf: [{type: string}, {type: integer}]}
                additionalProperties: false
              outputSchema: {type: object}
              _meta: {com.example/group: demo}
      - on: [initialize, server/discover]
        result: {instructions: Call add_numbers.}
      - on: initialize
        result: {serverInfo: {title: Mock, description: A mock server}}
      - on: tools/call
        result: {isError: false}
    expect: {outcome: succeeded}
    otherwise: with title, icons, annotations, instructions and a richer schema, the client's task did not succeed

  - id: no-result-type
    title: A result without resultType is complete
    checks: client.reading.absent-result-type
    needs: {launch: shared}
    mock:
      - {on: tools/call, result: {resultType: $$omit}}
    expect: {outcome: succeeded}
    otherwise: the result of tools/call had no resultType, and the client's task did not succeed

  - id: unknown-result-type
    title: A result with an unknown resultType is invalid
    checks: client.reading.result-type
    mock:
      - {on: tools/call, result: {resultType: something_new}}
    expect: {outcome: {$$anyOf: [failed, empty]}}
    otherwise: the result of tools/call had the resultType something_new, and the client did not reject it
