# The rules client/headers/standard and parameters judge the headers of each request.
client-scenarios:
  - id: annotated-tool
    title: A tool whose arguments have x-mcp-header can be called
    checks: client.headers.parameters
    mock:
      - on: tools/list
        result:
          tools:
            - name: add_numbers
              description: $mock.tool.description
              inputSchema:
                type: object
                properties:
                  a: {type: integer, x-mcp-header: First}
                  b: {type: integer, x-mcp-header: Second-Term}
                  unit: {type: string, x-mcp-header: Unit}
    expect: {outcome: succeeded}
    otherwise: the arguments of add_numbers had x-mcp-header, and the client's task did not succeed

  - id: unusual-values
    title: Names and values that need encoding can be sent
    checks: client.headers.parameters
    needs: {contract: true}
    task: http-custom-headers  # the client makes each call in `toolCalls`
    context:
      toolCalls:
        - {name: größe, arguments: {text: "=?base64?eA==?=", count: -9007199254740991, place: {region: "a,b; c"}}}
        - {name: größe, arguments: {text: "one\ntwo", count: 0, flag: false, place: {}}}
    mock:
      - on: tools/list
        result:
          tools:
            - name: größe
              description: $mock.tool.description
              inputSchema:
                type: object
                properties:
                  text: {type: string, x-mcp-header: Text}
                  count: {type: integer, x-mcp-header: Count}
                  flag: {type: boolean, x-mcp-header: Flag}
                  place:
                    type: object
                    properties:
                      region: {type: string, x-mcp-header: Region}
    assume: {methods: {$$contains: tools/list}}
    only-if: {called: true}
    if-not: the client does not replay the context's toolCalls
    expect: {requests: {tools/call: {$$size: {$$min: 2}}}}
    otherwise: the client sent only one of the two calls

  - id: unusual-names
    title: A resource and a prompt whose names need care can be used
    checks: client.headers.standard
    needs: {contract: true}
    task: http-standard-headers  # the client reads the resource and gets the prompt that it finds listed
    mock:
      - on: resources/list
        result:
          {resultType: complete, ttlMs: 0, cacheScope: private, resources: [{name: notes, uri: "file:///a%20b/c?d=e#f"}]}
      - on: resources/read
        result: {resultType: complete, ttlMs: 0, cacheScope: private, contents: [{uri: $request.params.uri, text: Notes}]}
      - on: prompts/list
        result: {resultType: complete, ttlMs: 0, cacheScope: private, prompts: [{name: grüße}]}
      - on: prompts/get
        result: {resultType: complete, messages: []}
      - on: server/discover
        result: {capabilities: {resources: {}, prompts: {}}}
    only-if: {methods: {$$contains: resources/read}}
    if-not: the client reads no resource
    assume: {methods: {$$contains: prompts/list}}
    expect: {methods: {$$contains: prompts/get}}
    otherwise: the client listed a prompt whose name is not ASCII, and did not get it

  - id: others-kept
    title: A tool with an invalid x-mcp-header does not take the others with it
    checks: client.headers.invalid-tools
    needs: {launch: shared}
    mock:
      - on: tools/list
        result:
          tools:
            - $mock.tool
            - name: broken
              description: $mock.tool.description
              inputSchema: {type: object, properties: {region: {type: string, x-mcp-header: "No good"}}}
    expect: {outcome: succeeded}
    otherwise: another tool had an invalid x-mcp-header, and the client's task did not succeed

  - id: mismatch
    title: After HeaderMismatch, the client lists the tools again and retries
    checks: client.headers.mismatch
    mock:
      - on: tools/call
        nth: 1
        status: 400
        error: {code: -32020, message: The Mcp-Param-First header is missing}
      - on: tools/list
        nth: {$$min: 2}
        result:
          tools:
            - name: add_numbers
              description: $mock.tool.description
              inputSchema: {type: object, properties: {a: {type: integer, x-mcp-header: First}, b: {type: number}}}
    expect:
      then: {$$allOf: [{$$contains: tools/list}, {$$contains: tools/call}]}
    otherwise: tools/call got error -32020, and the client did not list the tools and call again
