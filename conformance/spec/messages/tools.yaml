methods:
  tools/list:
    from: [client]
    params?: PageRequest
    result:
      $$is: Page
      tools: list of Tool
  tools/call:
    from: [client]
    params:
      $$is: Retried
      name: string
      arguments?: object
    result: ToolOutcome
  notifications/tools/list_changed:
    from: [server]

types:
  Tool:
    $$is: Listed
    inputSchema: ObjectSchema
    outputSchema? 2025-06-18..2025-11-25: ObjectSchema
    outputSchema? 2026-07-28..:
      $schema?: string
    annotations? 2025-03-26..:
      title?: string
      readOnlyHint?: boolean
      destructiveHint?: boolean
      idempotentHint?: boolean
      openWorldHint?: boolean
  ObjectSchema:
    type: [object]
    $schema? 2025-11-25..: string
    properties? ..2025-11-25: map of object
    required? ..2025-11-25: list of string
  ToolOutcome:
    content: list of Content
    structuredContent? 2025-06-18..2025-11-25: object
    isError?: boolean
