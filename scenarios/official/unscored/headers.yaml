scenarios:
  - id: http-header-validation
    title: A request whose Mcp-Method or Mcp-Name is wrong or missing is refused
    reported-as: sep-2243-server-reject-invalid-headers
    needs: &over-http {revisions: stateless, transport: http}
    each:
      headers:
        - {Mcp-Method: prompts/list}
        - {Mcp-Method: TOOLS/CALL}
        - {Mcp-Method: $$omit}
        - {Mcp-Name: another_tool}
        - {Mcp-Name: $$omit}
    steps:
      - {send: tools/call, params: &call {name: test_simple_text}, headers: $headers, expect: &refused {status: 400}}

  - id: http-header-validation
    reported-as: sep-2243-header-name-case-insensitive
    needs: *over-http
    each: {headers: [{mcp-method: tools/call}, {MCP-METHOD: tools/call}]}
    steps:
      - {send: tools/call, params: *call, headers: $headers, expect: &served {result: {}}}

  - id: http-custom-header-server-validation
    title: An Mcp-Param header is decoded, and compared with its argument
    reported-as: sep-2243-server-decode-base64
    needs: *over-http
    steps:
      # Finds the first tool with this argument, and keeps its name as $tool.
      - &find-tool
        list: tools/list
        expect:
          items:
            $$contains:
              inputSchema: {properties: {region: {type: string, x-mcp-header: Region}}}
              name: {$$matches: "^(?P<tool>.+)$"}
        otherwise: no tool has a `region` argument that is repeated as Mcp-Param-Region
      - send: tools/call
        params: {name: $tool, arguments: {region: Hello}}
        headers: {Mcp-Param-Region: "=?base64?SGVsbG8=?="}  # Hello
        expect: *served

  - id: http-custom-header-server-validation
    reported-as: sep-2243-server-reject-invalid-param-chars
    needs: *over-http
    each: {value: ["=?base64?SGVsbG8?=", "=?base64?SGVs!!!bG8=?="]}  # without padding; with stray characters
    steps:
      - *find-tool
      - send: tools/call
        params: {name: $tool, arguments: {region: Hello}}
        headers: {Mcp-Param-Region: $value}
        save: refusal
        expect: *refused
      - {check: $refusal, reported-as: sep-2243-server-reject-param-mismatch, expect: {error: {code: -32020}}}

  - id: http-custom-header-server-validation
    reported-as: sep-2243-server-validate-param-match
    needs: *over-http
    steps:
      - *find-tool
      # Without =?base64?...?= around it, a value is not decoded.
      - send: tools/call
        params: {name: $tool, arguments: {region: SGVsbG8=}}
        headers: {Mcp-Param-Region: SGVsbG8=}
        expect: *served
      - send: tools/call
        params: {name: $tool, arguments: {region: Hello}}
        headers: {Mcp-Param-Region: $$omit}
        save: refusal
        expect: *refused
      - {check: $refusal, reported-as: sep-2243-server-reject-param-mismatch, expect: {error: {code: -32020}}}
