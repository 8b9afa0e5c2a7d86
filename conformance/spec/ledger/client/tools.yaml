client.tools.validates-output:
  says: The client validates a structured result against the tool's outputSchema.
  fix: Keep each tool's outputSchema from the list, and raise an error for a result that breaks it.
  binds:
    2025-06-18..: SHOULD server/tools#output-schema

client.tools.no-remote-refs:
  says: The client never fetches a $ref that is a network URI.
  fix: Turn off remote references in your JSON Schema library.
  binds:
    2026-07-28..: MUST basic#%24ref-resolution

client.tools.default-dialect:
  says: A schema without $schema is read as JSON Schema 2020-12.
  fix: Use a 2020-12 validator unless the schema names another dialect.
  binds:
    2025-11-25..: MUST basic#implementation-requirements

client.tools.dialects:
  says: The client documents its schema dialects, names an unsupported one in an error, and bounds the cost of validation.
  unseen: It happens inside the client, and changes nothing on the wire.
  binds:
    2025-11-25..: MUST basic#implementation-requirements

client.tools.annotations-untrusted:
  says: Tool annotations count as untrusted unless the server is trusted.
  unseen: It happens inside the client, and changes nothing on the wire.
  binds:
    2025-03-26..: MUST server/tools#tool

client.tools.user-control:
  says: A person sees tools and their inputs, confirms sensitive calls, and can deny any; calls are logged.
  unseen: It happens in the user interface, not on the wire.
  binds:
    2024-11-05..: SHOULD server/tools#security-considerations

client.tools.errors-to-model:
  says: A tool's own errors are passed to the model.
  unseen: No task involves a model.
  binds:
    2025-11-25..: SHOULD server/tools#error-handling

client.tools.name-collisions:
  says: A client that joins several servers tells their tools apart, and not by the server's own name.
  unseen: Each launch has one server.
  binds:
    2026-07-28..: SHOULD server/tools#tool-names

client.tools.prompt-validation:
  says: The inputs and outputs of prompts and completions are validated.
  unseen: It happens inside the client, and changes nothing on the wire.
  binds:
    2024-11-05..: MUST server/prompts#security

client.tools.completion-rate:
  says: Completion requests are debounced and cached, and partial results are handled.
  unseen: No task asks for completions.
  binds:
    2024-11-05..: SHOULD server/utilities/completion#implementation-considerations

client.tools.log-handling:
  says: Log messages are validated, and access to them is controlled.
  unseen: It happens inside the client, and changes nothing on the wire.
  binds:
    2024-11-05..: SHOULD server/utilities/logging#security

client.tools.error-flag:
  says: The caller can tell a result with isError from a success, and gets its text.
  fix: Pass isError on with the content, and do not validate such a result against the outputSchema.
  binds:
    2024-11-05..: ADVICE server/tools#error-handling
