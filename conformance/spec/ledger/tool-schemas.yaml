tool-schemas.input-object:
  says: Each tool has an inputSchema object whose root type is "object".
  fix: "Give every tool an inputSchema; {\"type\": \"object\"} suits one without parameters."
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..: MUST schema#tool

tool-schemas.output-object:
  says: An outputSchema has the root type "object".
  fix: Wrap other values in an object, or leave outputSchema out in this revision.
  binds:
    2025-06-18..2025-11-25: MUST schema#tool

tool-schemas.property-objects:
  says: Each top-level property of a tool's schemas is described by an object, not a boolean.
  fix: Write {} in place of true.
  binds:
    2024-11-05..2025-03-26: MUST basic#schema
    2025-06-18..2025-11-25: MUST schema#tool

tool-schemas.valid:
  says: A tool's schemas are valid in the dialect that they declare, or else in the default one.
  fix: Correct the keyword that the finding points to, or declare the dialect that it belongs to in $schema.
  binds:
    2024-11-05..2025-06-18: ADVICE server/tools#tool
    2025-11-25..: MUST basic#schema-validation

tool-schemas.references-resolve:
  says: Each local $ref leads to a schema.
  fix: Ship the definitions that are referred to, or inline them.
  binds:
    2024-11-05..2025-06-18: ADVICE server/tools#tool
    2025-11-25..: MUST basic#schema-validation

tool-schemas.external-references:
  says: No $ref points outside its own schema, since clients do not fetch it.
  fix: Copy the remote schema into $defs.
  binds:
    2024-11-05..2025-11-25: ADVICE server/tools#tool
    2026-07-28..: ADVICE basic#ref-resolution

tool-schemas.recommended-dialect:
  says: Schemas are written in JSON Schema 2020-12, or at least in another published draft.
  fix: Emit 2020-12, with that $schema or none.
  binds:
    2025-11-25..: SHOULD basic#schema-dialect

tool-schemas.portable-patterns:
  says: Patterns are ECMA-262 regular expressions, which are what clients compile.
  fix: Rewrite the pattern without the syntax of your own language, such as (?P<name>...) or \Z.
  binds:
    2024-11-05..: SHOULD https://json-schema.org/draft/2020-12/json-schema-core#section-6.4

tool-schemas.dialect-applied:
  says: Arguments are judged by the schema's declared dialect, or by 2020-12 when it declares none.
  fix: Validate with a library that implements the dialect of your schemas.
  binds:
    2025-11-25..: MUST basic#implementation-requirements

tool-schemas.dialect-support:
  says: A schema in a dialect that the server lacks gets an error that says so.
  binds:
    2025-11-25..: MUST basic#implementation-requirements
  unseen: No core request hands a schema to a server.

tool-schemas.dialects-documented:
  says: The dialects that the server supports are documented.
  binds:
    2025-11-25..: SHOULD basic#implementation-requirements
  unseen: Documentation is not part of the protocol.

tool-schemas.no-network-references:
  says: The server does not fetch a $ref from the network unless it is set up to.
  binds:
    2026-07-28..: MUST basic#ref-resolution
  unseen: No core request hands a schema to a server, and its own fetches do not pass the client.

tool-schemas.validation-bounds:
  says: The server bounds its validator's work, limits any opt-in fetching, and refuses unresolved references.
  binds:
    2026-07-28..: SHOULD basic#composition-keyword-resource-use
  unseen: No core request hands a schema to a server.

tool-schemas.satisfiable:
  says: Some arguments satisfy each inputSchema, and each enum in it has a value of the declared type.
  fix: Remove the contradiction, such as a required property that additionalProperties forbids.
  binds:
    2024-11-05..: ADVICE server/tools#tool

tool-schemas.name-form:
  says: A tool's name is 1 to 128 ASCII letters, digits, underscores, hyphens and dots.
  fix: Shorten the name, and replace spaces and other characters with underscores.
  binds:
    2025-11-25..: SHOULD server/tools#tool-names

tool-schemas.name-unique:
  says: No two tools share a name.
  fix: Rename or remove one of the tools.
  binds:
    2024-11-05..2025-06-18: ADVICE server/tools#tool
    2025-11-25..: SHOULD server/tools#tool-names

tool-schemas.header-annotation:
  says: >-
    Each x-mcp-header is an HTTP token that is unique in its tool whatever the letter case, and sits on a string,
    boolean or safe integer that is reached from the root through properties alone.
  fix: Correct or remove the annotation that the finding points to; clients drop the whole tool over it.
  binds:
    2026-07-28..: MUST server/tools#x-mcp-header

tool-schemas.header-not-sensitive:
  says: Secrets and personal data are not mirrored into headers.
  fix: Remove x-mcp-header from passwords, keys, tokens and personal data.
  binds:
    2026-07-28..: SHOULD server/tools#x-mcp-header
