headers.version-required:
  says: A request without MCP-Protocol-Version is refused, unless it is served as revision 2025-03-26.
  fix: Answer a missing header with status 400 and error code -32020.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#protocol-version-header
  transports: [http]

headers.version-matches:
  says: A version header that differs from the version in _meta is refused with 400 and -32020.
  fix: Compare the header with the body before you choose an era.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#protocol-version-header
  transports: [http]

headers.method-required:
  says: A request without Mcp-Method is refused with 400 and -32020.
  fix: Require Mcp-Method on every request.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-validation
  transports: [http]

headers.method-matches:
  says: An Mcp-Method that differs from the body's method, if only in case, is refused with 400 and -32020.
  fix: Compare the header with method exactly.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-validation
  transports: [http]

headers.name-required:
  says: tools/call, prompts/get and resources/read without Mcp-Name are refused with 400 and -32020.
  fix: Require Mcp-Name on all three methods.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-validation
  transports: [http]

headers.name-matches:
  says: An Mcp-Name that differs from the body's name or uri is refused with 400 and -32020.
  fix: Compare the header with params.name or params.uri exactly.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-validation
  transports: [http]

headers.mismatch-error:
  says: A refusal over headers has status 400 and a JSON-RPC error with code -32020.
  fix: Use that status and that code together for every header fault. Only a gateway may leave the error out.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-validation
  transports: [http]

headers.names-ignore-case:
  says: Header names are recognized in any letter case.
  fix: Look headers up without regard to case.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#case-sensitivity
  transports: [http]

headers.whitespace:
  says: Spaces around a header's value are no part of it.
  binds:
    2026-07-28..: MUST https://www.rfc-editor.org/rfc/rfc9110#section-5.5
  transports: [http]
  unseen: httpx, which sends the suite's requests, refuses such a value. The official suite checks it over a raw socket.

headers.base64-decoded:
  says: Mcp-Name and Mcp-Param values in the base64 form are decoded before they are compared.
  fix: Decode what lies between =?base64? and ?= as base64 of UTF-8.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#value-encoding
  transports: [http]

headers.base64-markers:
  says: A value is decoded only if it has both markers, exactly and in lower case.
  fix: Compare any other value as it stands.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#value-encoding
  transports: [http]

headers.invalid-value:
  says: A mirrored header with forbidden characters or broken base64 is refused with 400 and -32020.
  fix: Check the characters, and decode base64 strictly.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-behavior-for-custom-headers
  transports: [http]

headers.param-required:
  says: A mirrored argument that comes without its Mcp-Param header is refused with 400 and -32020.
  fix: Require the header for each x-mcp-header argument that has a value.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-behavior-for-custom-headers
  transports: [http]

headers.param-matches:
  says: An Mcp-Param header that differs from its argument is refused with 400 and -32020.
  fix: Compare each mirrored header with its argument before the tool runs.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-behavior-for-custom-headers
  transports: [http]

headers.param-absent:
  says: No header is demanded for a mirrored argument that is null or absent.
  fix: Expect the header only when the argument has a value.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-behavior-for-custom-headers
  transports: [http]

headers.param-without-argument:
  says: An Mcp-Param header whose argument is absent is refused, since a proxy may have routed by it.
  fix: Treat a mirrored header without its argument as a mismatch.
  binds:
    # Headers must match the body, but the table of cases leaves this one out.
    2026-07-28..: ADVICE basic/transports/streamable-http#server-validation
  transports: [http]

headers.param-numeric:
  says: A mirrored integer is compared as a number.
  fix: Parse the header as a number, so that 7.0 equals 7.
  binds:
    2026-07-28..: SHOULD basic/transports/streamable-http#server-validation
  transports: [http]

headers.param-unknown-ignored:
  says: An Mcp-Param header that the tool does not declare is ignored.
  fix: Check only the headers that the tool's inputSchema names.
  binds:
    2026-07-28..: SHOULD https://www.rfc-editor.org/rfc/rfc9110#section-5.1
  transports: [http]

headers.intermediaries:
  says: A gateway forwards unknown Mcp-Param headers, and refuses mismatches with an error status.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-validation
  transports: [http]
  unseen: A client cannot tell a gateway from the server behind it.
