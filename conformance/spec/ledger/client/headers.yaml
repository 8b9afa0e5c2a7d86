client.headers.standard:
  says: Each request has MCP-Protocol-Version, Mcp-Method and, where it names something, Mcp-Name, all equal to its body.
  fix: Copy these from the body, and write a name that is not plain ASCII as =?base64?...?=.
  transports: [http]
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#request-metadata

client.headers.parameters:
  says: Arguments with x-mcp-header are mirrored in Mcp-Param headers, and null or absent ones are not.
  fix: Read the annotations from tools/list, and encode each value as the section on value encoding says.
  transports: [http]
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#custom-headers-from-tool-parameters

client.headers.invalid-tools:
  says: A tool with an invalid x-mcp-header is left out of the list, and the others are kept.
  fix: Check the constraints on each annotation when you read tools/list, and drop only that tool.
  transports: [http]
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#schema-extension

client.headers.warns:
  says: A rejected tool is logged with its name and the reason.
  unseen: No verdict depends on the wording of a log.
  transports: [http]
  binds:
    2026-07-28..: SHOULD basic/transports/streamable-http#schema-extension

client.headers.mismatch:
  says: After a HeaderMismatch error, the client lists the tools again and retries.
  fix: On error -32020, refresh the tool's inputSchema and send the call once more.
  transports: [http]
  binds:
    2026-07-28..: SHOULD basic/transports/streamable-http#client-behavior
