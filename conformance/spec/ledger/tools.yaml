tools.capability:
  says: A server that offers tools declares the tools capability.
  fix: Add tools to the server's capabilities.
  binds:
    2024-11-05..: MUST server/tools#capabilities

tools.list:
  says: A server that declares tools answers tools/list.
  fix: Implement tools/list, even if the list is empty, or drop the capability.
  binds:
    2024-11-05..2025-11-25: MUST architecture#capability-negotiation
    2026-07-28..: MUST server/tools#capabilities

tools.something-listed:
  says: A server that declares tools lists at least one tool, prompt, resource or template.
  fix: Register the tools before the first request is served, and report a backend or a setting that is missing as an error.
  binds:
    2024-11-05..: ADVICE server/tools#listing-tools

tools.stable-order:
  says: An unchanged set of tools is always listed in one order.
  fix: Sort the tools, or keep them in an ordered collection.
  binds:
    2026-07-28..: SHOULD server/tools#capabilities

tools.call:
  says: A call to a listed tool reaches that tool and is answered, whatever its arguments.
  fix: Route every listed name to a handler, and turn what the handler throws into a result with isError.
  binds:
    # A declared capability is respected, and JSON-RPC gives every request a response.
    2024-11-05..: MUST architecture#capability-negotiation

tools.listed-usable:
  says: A listed tool succeeds for some arguments that its inputSchema allows.
  fix: Fix the handler, or if it needs real values, give it arguments under `tools:` in a scenario file.
  binds:
    2024-11-05..: ADVICE server/tools#calling-tools

tools.calls-finish:
  says: A tool answers, or reports progress, before a client stops waiting.
  fix: Find what the handler waits for, such as a child process that reads the server's stdin; for a tool that is only slow, raise --mcp-reply-timeout.
  binds:
    2024-11-05: ADVICE basic/lifecycle#error-handling
    2025-03-26..2025-11-25: ADVICE basic/lifecycle#timeouts
    2026-07-28..: ADVICE basic/patterns/cancellation#timeouts

tools.no-crash:
  says: No arguments crash a tool's handler.
  fix: Handle these arguments, or refuse them with a message from which the model can learn what to change.
  binds:
    2024-11-05..: ADVICE server/tools#error-handling

tools.unknown-tool:
  says: A call to a tool that does not exist is not reported as a success.
  fix: Look the name up before running anything, and answer with error code -32602.
  binds:
    2024-11-05..2025-03-26: SHOULD server/tools#error-handling
    2025-06-18..: SHOULD schema#calltoolresult

tools.unknown-tool-code:
  says: Where an unknown tool gets a JSON-RPC error, its code is -32602.
  fix: Keep -32601 for unknown methods, and answer an unknown name with -32602.
  binds:
    2024-11-05..2025-11-25: ADVICE server/tools#error-handling
    2026-07-28..: ADVICE schema#invalidparamserror

tools.name-case:
  says: Tool names are matched with their letter case.
  fix: Compare names exactly.
  binds:
    2025-11-25..: SHOULD server/tools#tool-names

tools.validates-input:
  says: Arguments that break a tool's inputSchema are refused.
  fix: Validate arguments against inputSchema before the tool runs.
  binds:
    2024-11-05..: MUST server/tools#security-considerations

tools.no-silent-repair:
  says: Arguments that break the inputSchema are refused even where they could be dropped, filled in or converted.
  fix: Refuse them, so that the model learns of its mistake, or widen the schema to what the tool accepts.
  binds:
    2024-11-05..: ADVICE server/tools#security-considerations

tools.unknown-arguments:
  says: A tool does not ignore an argument that it does not know, since the model takes the result for a filtered one.
  fix: Refuse unknown arguments, and set additionalProperties to false in the inputSchema.
  binds:
    2024-11-05..: ADVICE server/tools#tool

tools.filters-apply:
  says: A filter or a limit that a tool declares narrows its result, since the model takes the result for a filtered one.
  fix: Pass the argument on to the code that does the work, or remove it from the inputSchema.
  binds:
    2024-11-05..: ADVICE server/tools#tool

tools.refusal-form:
  says: Invalid arguments get no internal error, and in 2025-11-25 no JSON-RPC error at all.
  fix: Validate arguments before the tool runs, and say what is wrong in a result with isError true.
  binds:
    2024-11-05..: ADVICE server/tools#error-handling

tools.arguments-optional:
  says: A tool that needs no arguments can be called without the arguments member.
  fix: Read a missing arguments member as an empty object.
  binds:
    2024-11-05..: ADVICE server/tools#calling-tools

tools.execution-error:
  says: A tool's own failure is a result with isError, not a JSON-RPC error.
  fix: Catch the tool's exceptions, and return their message with isError true.
  binds:
    2024-11-05..2025-03-26: SHOULD server/tools#error-handling
    2025-06-18..: SHOULD schema#calltoolresult

tools.failure-flagged:
  says: A result whose text reports a failure has isError, without which hosts show and count it as a success.
  fix: Set isError to true, which most SDKs do when the handler throws their tool error.
  binds:
    # tools.execution-error, where the suite can only suspect a failure.
    2024-11-05..: ADVICE server/tools#error-handling

tools.readable-text:
  says: JSON in a text block does not escape letters, since hosts show the text and pass it to the model as it is.
  fix: Serialize without ASCII escapes, as with ensure_ascii=False in Python.
  binds:
    2024-11-05..: ADVICE server/tools#tool-result

tools.wrapped-result:
  says: A result is not serialized into the text of another, where clients see neither its blocks nor its isError.
  fix: Return the plain value, since the SDK wraps it, or the SDK's own result type.
  binds:
    2024-11-05..: ADVICE server/tools#tool-result

tools.result-size:
  says: A result's text is within what hosts pass on to the model.
  fix: Page or cut the result and say so in it, or return a link to a resource.
  binds:
    2024-11-05..: ADVICE server/tools#tool-result

tools.structured-conforms:
  says: A successful call to a tool with an outputSchema has structuredContent that fits it.
  fix: Return structuredContent on every path, and validate it against the schema before sending.
  binds:
    2025-06-18..: MUST server/tools#output-schema

tools.structured-on-error:
  says: An error result has no structuredContent that breaks the outputSchema.
  fix: Leave structuredContent out when isError is true.
  binds:
    2025-06-18..: ADVICE server/tools#output-schema

tools.structured-as-text:
  says: Structured content is repeated as JSON in a text block.
  fix: Add a text block that holds the serialized structuredContent.
  binds:
    2025-06-18..: SHOULD server/tools#structured-content

tools.structured-complete:
  says: structuredContent holds the result itself, since some hosts give the model nothing else.
  fix: Put the text's data into structuredContent too, or leave out structuredContent and the outputSchema.
  binds:
    2025-06-18..: ADVICE server/tools#structured-content

tools.embedded-needs-resources:
  says: A server whose tools embed resources also offers the resources capability.
  fix: Declare and implement resources, or return plain text.
  binds:
    2025-06-18..: SHOULD server/tools#embedded-resources

tools.safeguards:
  says: Tools are under access control and a rate limit, and their output is sanitized.
  binds:
    2024-11-05..: MUST server/tools#security-considerations
  unseen: No policy or rate is set, so no answer shows a breach.
