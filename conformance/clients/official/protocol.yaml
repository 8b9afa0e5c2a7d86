# The official scenarios that are not about OAuth. `mock` is a script, as in our own client scenarios.
# `expect` is matched against the launch, as `protocol_view` in views.py shows it. `judge` names a function in judges.py.
#
# path: of the mock's URL, if not /mcp. strict, needs-media-type: what the mock refuses; see strictness.py.
# both-eras: the mock serves either era. only-if, if-not: what the client must do to be judged, and why it is skipped.

scenarios:
  initialize:
    title: The client opens with a recent version and its name
    revisions: 2025-11-25
    path: ""
    mock:
      - {on: initialize, headers: {Mcp-Session-Id: $$omit}, result: {capabilities: {tools: $$omit}}}
      - {on: tools/list, result: {tools: []}}
    checks:
      - id: mcp-client-initialization
        expect:
          methods:
            initialize:
              $$every:
                status: 200
                params:
                  protocolVersion: {$$anyOf: ["2025-06-18", "2025-11-25", "2026-07-28"]}
                  clientInfo: {name: &some {$$size: {$$min: 1}}, version: *some}

  tools_call:
    title: The client calls add_numbers with two numbers, in valid messages
    revisions: 2025-11-25..
    strict: true
    checks:
      - id: tool-add-numbers
        expect: {methods: {tools/call: {$$first: {params: {arguments: {a: &number {$$type: number}, b: *number}}}}}}
      - judge: wire_schema

  elicitation-sep1034-client-defaults:
    title: The client fills in the defaults of a form
    revisions: 2025-11-25
    strict: true
    session: &session 6f1d0c52-official-session
    mock: [{on: initialize, headers: {Mcp-Session-Id: *session}}]
    # Sent on the GET stream, once the tool is called.
    asks:
      id: 0
      method: elicitation/create
      params:
        message: Accept this form as it is
        requestedSchema:
          type: object
          properties:
            name: {type: string, default: John Doe}
            age: {type: integer, default: 30}
            score: {type: number, default: 95.5}
            status: {type: string, enum: &statuses [active, inactive, pending], default: active}
            verified: {type: boolean, default: true}
          required: []
    checks:
      - id: client-elicitation-sep1034-general
        expect: {answers: {$$first: {id: {$$anyOf: [0, "0"]}, result: {action: accept}}}}
        otherwise: the client did not accept the form that is sent on the GET stream
      - id: client-elicitation-sep1034-string-default
        expect: {answers: {$$first: {result: {content: {name: {$$type: string}}}}}}
      - id: client-elicitation-sep1034-integer-default
        expect: {answers: {$$first: {result: {content: {age: *number}}}}}
      - id: client-elicitation-sep1034-number-default
        expect: {answers: {$$first: {result: {content: {score: *number}}}}}
      - id: client-elicitation-sep1034-enum-default
        expect: {answers: {$$first: {result: {content: {status: {$$anyOf: *statuses}}}}}}
      - id: client-elicitation-sep1034-boolean-default
        expect: {answers: {$$first: {result: {content: {verified: {$$type: boolean}}}}}}

  sse-retry:
    title: The client reconnects after the time that the stream names
    revisions: 2025-11-25
    slow: true
    path: ""
    mock:
      - {on: GET, stream: &primed {prime: true, retry: 500}}
      - {on: tools/call, stream: *primed, end: close}
    checks:
      - judge: retry_timing
      - {id: client-sse-last-event-id, judge: last_event_id, warns: true}

  request-metadata:
    title: Each request carries its version and the client's capabilities
    revisions: stateless
    path: ""
    mock:
      - nth: 1
        status: 400
        error:
          code: -32022
          message: Unsupported protocol version
          data: {supported: [$mock.revision], requested: $mock.revision}
    checks:
      - id: sep-2575-http-client-sends-version-header
        expect: {posts: {$$allOf: [*some, $$every: {headers: {mcp-protocol-version: &there {$$exists: true}}}]}}
      - id: sep-2575-client-populates-meta
        expect:
          posts:
            $$every:
              params:
                _meta: {io.modelcontextprotocol/protocolVersion: *some, io.modelcontextprotocol/clientCapabilities: {}}
      - id: sep-2575-client-sends-client-info
        warns: true
        expect: {posts: {$$every: {params: {_meta: {io.modelcontextprotocol/clientInfo: {}}}}}}
      - {id: sep-2575-http-version-header-matches-meta, judge: version_header}
      - id: sep-2575-client-declares-roots-capability
        expect: {capabilities: {$$every: {roots: &object-if-there {$$anyOf: [&absent {$$exists: false}, {}]}}}}
      - id: sep-2575-client-declares-sampling-capability
        expect: {capabilities: {$$every: {sampling: *object-if-there}}}
      - id: sep-2575-client-declares-elicitation-capability
        expect: {capabilities: {$$every: {elicitation: *object-if-there}}}
      - id: sep-2575-client-retry-supported-version
        warns: true
        expect: {last_post: {headers: {mcp-protocol-version: "2026-07-28"}}}
        otherwise: the client did not try again with the supported version

  sep-2322-client-request-state:
    title: The client echoes requestState, in a new request, and nowhere else
    revisions: stateless
    needs-media-type: true
    mock:
      - on: tools/list
        result:
          tools:
            - {name: test_mrtr_echo_state, inputSchema: &no-arguments {type: object, properties: {}, required: []}}
            - {name: test_mrtr_no_state, inputSchema: *no-arguments}
            - {name: test_mrtr_unrelated, inputSchema: *no-arguments}
            - {name: test_mrtr_no_result_type, inputSchema: *no-arguments}
      - on: tools/call
        when: {params: {name: {$$anyOf: [test_mrtr_echo_state, test_mrtr_no_state]}, inputResponses: *absent}}
        result:
          resultType: input_required
          content: $$omit
          inputRequests:
            confirm:
              method: elicitation/create
              params:
                message: Confirm to go on
                requestedSchema: {type: object, properties: {confirmed: {type: boolean}}}
      - on: tools/call
        when: {params: {name: test_mrtr_echo_state, inputResponses: *absent}}
        result: {requestState: &state '{"nonce":"3c9e41d7","originalId":1}'}
      - on: tools/call
        when: {params: {name: test_mrtr_no_result_type}}
        result: {resultType: $$omit}
    checks:
      - id: sep-2322-client-request-state-echoed
        expect: {retries: {test_mrtr_echo_state: {$$every: {params: {requestState: *state}}}}}
      - id: sep-2322-client-jsonrpc-id-different
        expect: {retries: {test_mrtr_echo_state: {$$every: {id: {$$not: $calls.test_mrtr_echo_state.-1.id}}}}}
        otherwise: test_mrtr_echo_state was not retried under a new id
      - id: sep-2322-client-no-state-omitted
        expect: {retries: {test_mrtr_no_state: &stateless {$$every: {params: {requestState: *absent}}}}}
      - id: sep-2322-client-parallel-isolation
        expect: {calls: {test_mrtr_unrelated: *stateless}, retries: {test_mrtr_unrelated: *absent}}
      - id: sep-2322-default-result-type-complete
        expect: {calls: {test_mrtr_no_result_type: *there}, retries: {test_mrtr_no_result_type: *absent}}

  http-standard-headers:
    title: Mcp-Method and Mcp-Name repeat the body
    revisions: stateless
    path: ""
    mock:
      - {on: server/discover, result: {capabilities: {resources: {}, prompts: {}}}}
      - on: tools/list
        result:
          tools: [{name: test_headers, inputSchema: *no-arguments}, {name: my-hyphenated-tool, inputSchema: *no-arguments}]
      - on: [resources/list, resources/read, prompts/list]
        result: {resultType: complete, ttlMs: 0, cacheScope: private}
      - on: resources/list
        result:
          resources:
            - {name: With an encoded space, uri: "file:///path/to/file%20name.txt"}
            - {name: With a query, uri: "https://resource.invalid/item?id=123"}
      - {on: resources/read, result: {contents: []}}
      - {on: prompts/list, result: {prompts: [{name: test_prompt}]}}
      - {on: prompts/get, result: {resultType: complete, messages: []}}
    checks: [{id: sep-2243-client-includes-standard-headers, judge: standard_headers}]

  http-custom-headers:
    title: Mcp-Param headers repeat the marked arguments
    revisions: stateless
    path: ""
    context:
      toolCalls:
        - name: test_custom_headers
          arguments:
            region: us-west1
            priority: 42
            verbose: false
            debug: true
            empty_val: ""
            method_val: test-method
            float_val: 3.14159
            non_ascii_val: Hello, 世界
            whitespace_val: " padded "
            leading_space_val: " us-west1"
            trailing_space_val: "us-west1 "
            internal_space_val: us west 1
            control_char_val: "line1\nline2"
            crlf_val: "line1\r\nline2"
            tab_val: "\tindented"
            query: SELECT * FROM users
        - name: test_custom_headers_null
          arguments: {region: us-east1, priority: 1, verbose: null, query: SELECT 1}
    mock:
      - on: tools/list
        result:
          ttlMs: 300000
          tools:
            - name: test_custom_headers
              inputSchema:
                type: object
                required: [region, priority, query]
                properties:
                  <<: &shared
                    region: &region {type: string, x-mcp-header: Region}
                    priority: {type: integer, x-mcp-header: Priority}
                    verbose: {type: boolean, x-mcp-header: Verbose}
                    query: {type: string}
                  debug: {type: boolean, x-mcp-header: Debug}
                  empty_val: {type: string, x-mcp-header: EmptyVal}
                  method_val: {type: string, x-mcp-header: Method}
                  float_val: {type: number}
                  non_ascii_val: {type: string, x-mcp-header: NonAscii}
                  whitespace_val: {type: string, x-mcp-header: Whitespace}
                  leading_space_val: {type: string, x-mcp-header: LeadingSpace}
                  trailing_space_val: {type: string, x-mcp-header: TrailingSpace}
                  internal_space_val: {type: string, x-mcp-header: InternalSpace}
                  control_char_val: {type: string, x-mcp-header: ControlChar}
                  crlf_val: {type: string, x-mcp-header: CrLf}
                  tab_val: {type: string, x-mcp-header: Tab}
            - name: test_custom_headers_null
              inputSchema: {type: object, required: [region, priority, query], properties: *shared}
    checks:
      - id: sep-2243-client-supports-custom-headers
        expect: {calls: {test_custom_headers: {$$every: {header_names: {$$contains: {$$matches: ^mcp-param-}}}}}}
        otherwise: test_custom_headers was not called with Mcp-Param headers
      - judge: custom_headers
      - id: sep-2243-client-mirrors-designated-params
        expect: {posts: {$$every: {headers: {mcp-param-floatval: *absent, mcp-param-query: *absent}}}}
      - id: sep-2243-client-omit-null
        expect: {calls: {test_custom_headers_null: {$$every: {headers: {mcp-param-verbose: *absent}}}}}

  http-invalid-tool-headers:
    title: The client drops each tool with an invalid x-mcp-header, and keeps the others
    revisions: stateless
    path: ""
    mock:
      - on: tools/list
        result:
          tools:
            - {name: valid_tool, inputSchema: {type: object, properties: {region: *region}, required: [region]}}
            - name: invalid_empty_header
              inputSchema: {type: object, properties: {value: {type: string, x-mcp-header: ""}}}
            - name: invalid_object_header
              inputSchema: {type: object, properties: {data: {type: object, x-mcp-header: Data}}}
            - name: invalid_array_header
              inputSchema: {type: object, properties: {items: {type: array, x-mcp-header: Items}}}
            - name: invalid_null_header
              inputSchema: {type: object, properties: {nil: {type: "null", x-mcp-header: Nil}}}
            - name: invalid_number_header
              inputSchema: {type: object, properties: {score: {type: number, x-mcp-header: Score}}}
            - name: invalid_duplicate_same_case
              inputSchema: {type: object, properties: {field1: *region, field2: *region}}
            - name: invalid_duplicate_diff_case
              inputSchema: {type: object, properties: {field1: *region, field2: {type: string, x-mcp-header: region}}}
            - name: invalid_space_in_name
              inputSchema: {type: object, properties: {value: {type: string, x-mcp-header: My Region}}}
            - name: invalid_colon_in_name
              inputSchema: {type: object, properties: {value: {type: string, x-mcp-header: "Region:Primary"}}}
            - name: invalid_non_ascii_name
              inputSchema: {type: object, properties: {value: {type: string, x-mcp-header: Région}}}
            - name: invalid_control_char_name
              inputSchema: {type: object, properties: {value: {type: string, x-mcp-header: "Region\t1"}}}
    checks:
      - {id: sep-2243-invalid-tool-tools-list-gate, expect: {methods: {tools/list: *there}}}
      - {id: sep-2243-client-reject-invalid-tool, expect: {calls: {valid_tool: *there}}}
      - {id: sep-2243-x-mcp-header-not-empty, expect: {calls: {invalid_empty_header: *absent}}}
      - id: sep-2243-x-mcp-header-primitive-only
        expect:
          calls:
            invalid_object_header: *absent
            invalid_array_header: *absent
            invalid_null_header: *absent
            invalid_number_header: *absent
      - id: sep-2243-x-mcp-header-unique
        expect: {calls: {invalid_duplicate_same_case: *absent, invalid_duplicate_diff_case: *absent}}
      - id: sep-2243-x-mcp-header-charset
        expect:
          calls:
            invalid_space_in_name: *absent
            invalid_colon_in_name: *absent
            invalid_non_ascii_name: *absent
            invalid_control_char_name: *absent

  json-schema-ref-no-deref:
    title: The client does not fetch a $ref of a tool's schema
    revisions: stateless
    both-eras: true
    strict: true
    mock:
      - on: tools/list
        stream: {}
        result:
          tools:
            - name: lookup_user
              inputSchema:
                $schema: &dialect https://json-schema.org/draft/2020-12/schema
                type: object
                $defs: {userId: {type: string}}
                properties:
                  id: {$ref: "#/$defs/userId"}
                  profile: {$ref: {$$join: [$mock.url, /canary/profile-schema.json]}}
                required: [id]
    checks:
      - id: sep-2106-no-network-ref-deref
        expect: {methods: {tools/list: {$$contains: {status: 200}}}}
        otherwise: the client never listed the tools
      - id: sep-2106-no-network-ref-deref
        expect: {other_urls: {$$not: {$$contains: {$$contains: /canary/}}}}
        otherwise: the client fetched the URL of the $ref

  json-schema-2020-12-preservation:
    title: The client keeps every keyword of a tool's schema
    revisions: 2025-11-25..
    scored: false
    strict: true
    mock:
      - on: tools/list
        result:
          tools:
            - name: json_schema_2020_12_tool
              inputSchema:
                $schema: *dialect
                type: object
                $defs: {address: {$anchor: address, type: object, properties: {city: {type: string}}}}
                properties: {address: {$ref: "#/$defs/address"}, phone: {type: string}, email: {type: string}}
                allOf: [{anyOf: [{required: [phone]}, {required: [email]}]}]
                if: {required: [address]}
                then: {required: [phone]}
                else: {required: [email]}
                additionalProperties: false
            - name: json_schema_echo
              inputSchema: {type: object, properties: {schema: {type: object}}, required: [schema]}
    checks:
      - {id: json-schema-2020-12-client-tool-found, expect: {methods: {tools/list: *there}}}
      - {id: json-schema-2020-12-client-echo-completed, expect: {last_arguments: {schema: {}}}}
      - {id: json-schema-2020-12-client-$schema-preserved, expect: {last_arguments: {schema: {$schema: *dialect}}}}
      - {id: json-schema-2020-12-client-$defs-preserved, expect: {last_arguments: {schema: {$defs: {address: *there}}}}}
      - id: json-schema-2020-12-client-additionalProperties-preserved
        expect: {last_arguments: {schema: {additionalProperties: false}}}
      - id: sep-2106-client-composition-keywords-preserved
        revisions: stateless
        expect: {last_arguments: {schema: {allOf: {$$contains: {anyOf: *some}}}}}
      - id: sep-2106-client-conditional-keywords-preserved
        revisions: stateless
        expect: {last_arguments: {schema: {if: *there, then: *there, else: *there}}}
      - id: sep-2106-client-anchor-keyword-preserved
        revisions: stateless
        expect: {last_arguments: {schema: {$defs: {address: {$anchor: *there}}}}}
