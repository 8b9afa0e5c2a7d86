# What hosts refuse or change although the specification allows it. docs/hosts.md explains the keys.
# A rule can fail a run only if its effect is `refuses` or `drops` and its evidence is not `issue`.

rules:
  - id: vscode.tool-count
    check: tool-count
    limit: 128
    effect: refuses
    message: lists {found} tools; a request may hold 128, over all servers, unless virtual tools are on
    fix: Merge tools, or let users switch groups of them off.
    evidence: doc
    source: https://code.visualstudio.com/docs/agents/run/tools
    date: 2027-01

  - id: vscode.name-length
    check: name-length
    limit: 64
    prefix: "mcp_{server}_"
    prefix_limit: 18
    effect: changes
    message: the name has {found} characters with its prefix, and is cut to 64
    fix: Keep names to 46 characters.
    evidence: source
    source: https://github.com/microsoft/vscode/blob/006c4ca931cf8116352d6a3f1a2056320f5e6194/src/vs/workbench/contrib/mcp/common/mcpTypes.ts
    date: 2027-01

  - id: vscode.name-characters
    check: name-pattern
    pattern: "[A-Za-z0-9_-]*"
    effect: changes
    message: '{found} is renamed, with `_` for each character that is not allowed'
    fix: Use only ASCII letters, digits, `_` and `-`.
    evidence: copy
    source: https://github.com/microsoft/vscode/blob/main/src/vs/workbench/contrib/mcp/common/mcpServer.ts
    date: 2027-01

  - id: vscode.description-missing
    check: description-missing
    effect: warns
    message: the tool has {found}, which draws a warning
    fix: Say what the tool does and when to use it.
    evidence: copy
    source: https://github.com/microsoft/vscode/blob/main/src/vs/workbench/contrib/mcp/common/mcpServer.ts
    date: 2027-01

  - id: vscode.invalid-draft-07
    check: invalid-draft-07
    effect: refuses
    message: '{found} is not valid draft-07, so the tool cannot be used'
    fix: Write the keyword as draft-07 defines it.
    evidence: source
    source: https://github.com/microsoft/vscode-copilot-chat/blob/1700547f76f4a154cb27130be5b522fb27906648/src/extension/tools/common/toolSchemaNormalizer.ts
    date: 2027-01

  - id: vscode.array-items
    check: shape
    shape: inline-array-without-items
    effect: refuses
    message: '{found} is an array without `items`, which fails the whole request'
    fix: Add `items`, with the type of the elements.
    evidence: source
    source: https://github.com/microsoft/vscode-copilot-chat/blob/1700547f76f4a154cb27130be5b522fb27906648/src/extension/tools/common/toolSchemaNormalizer.ts
    date: 2027-01

  - id: vscode.root-object
    check: shape
    shape: root-not-object
    effect: drops
    message: '{found} is not of type object, so every parameter is dropped'
    fix: 'Set `"type": "object"` at the root.'
    evidence: source
    source: https://github.com/microsoft/vscode-copilot-chat/blob/1700547f76f4a154cb27130be5b522fb27906648/src/extension/tools/common/toolSchemaNormalizer.ts
    date: 2027-01

  - id: vscode.root-keywords
    check: root-keywords
    keywords: [oneOf, anyOf, allOf, not, if, then, else]
    effect: drops
    message: the model never sees {found} at the root of the schema
    fix: Put the alternatives under a property, or list all parameters and check the combination in the tool.
    evidence: source
    source: https://github.com/microsoft/vscode-copilot-chat/blob/1700547f76f4a154cb27130be5b522fb27906648/src/extension/tools/common/toolSchemaNormalizer.ts
    date: 2027-01

  - id: vscode.required-property
    check: shape
    shape: required-without-property
    effect: changes
    message: '{found} requires a name that has no property, and the name is taken out of `required`'
    fix: Define each required name under `properties`.
    evidence: source
    source: https://github.com/microsoft/vscode-copilot-chat/blob/1700547f76f4a154cb27130be5b522fb27906648/src/extension/tools/common/toolSchemaNormalizer.ts
    date: 2027-01

  - id: visual-studio.name
    check: name-pattern
    pattern: "[A-Za-z0-9_-]{1,128}"
    effect: refuses
    message: the name {found} is reported to fail the whole request
    fix: Use up to 128 ASCII letters, digits, `_` and `-`.
    evidence: issue
    source: https://github.com/GlitterKill/sdl-mcp/issues/34
    date: 2026-06

  - id: visual-studio.open-object
    check: shape
    shape: open-nested-object
    effect: refuses
    message: '{found} is an open object inside the schema, which is reported to fail some requests'
    fix: 'List its properties and set `"additionalProperties": false`.'
    evidence: issue
    source: https://github.com/DeusData/codebase-memory-mcp/issues/731
    date: 2026-07

  - id: claude.name
    check: name-pattern
    pattern: "[A-Za-z0-9_-]{1,128}"
    effect: refuses
    message: the API refuses the name {found}
    fix: Use up to 128 ASCII letters, digits, `_` and `-`.
    evidence: doc
    source: https://platform.claude.com/docs/agents-and-tools/tool-use/define-tools
    date: 2027-01

  - id: claude.name-length
    check: name-length
    limit: 128
    prefix: "mcp__{server}__"
    effect: drops
    message: the name has {found} characters with its prefix; Claude Code leaves out a tool past 128
    fix: Shorten the name of the tool or of the server.
    evidence: copy
    source: https://code.claude.com/docs/en/mcp
    date: 2026-11

  - id: claude.parameter-name
    check: parameter-pattern
    pattern: "[A-Za-z0-9_.-]{1,64}"
    effect: refuses
    message: the API refuses the parameter name {found}, and Claude Code leaves the tool out
    fix: Use up to 64 ASCII letters, digits, `_`, `.` and `-`.
    evidence: copy
    source: https://code.claude.com/docs/en/mcp#tools-with-invalid-input-schemas
    date: 2026-11

  - id: claude.invalid-2020-12
    check: invalid-2020-12
    effect: refuses
    message: '{found} is not valid 2020-12; the API refuses it, and Claude Code leaves the tool out'
    fix: Write the keyword as 2020-12 defines it, such as `prefixItems` for a tuple.
    evidence: copy
    source: https://code.claude.com/docs/en/mcp#tools-with-invalid-input-schemas
    date: 2026-11

  - id: claude.output-dialect
    check: output-dialect
    effect: depends
    message: outputSchema declares {found}; some versions of Claude's apps are reported to refuse every call for that
    fix: Write the outputSchema in JSON Schema 2020-12, and leave out `$schema`.
    evidence: issue
    source: https://github.com/anthropics/claude-ai-mcp/issues/1016
    date: 2026-09

  - id: claude.root-keywords
    check: root-keywords
    keywords: [oneOf, anyOf, allOf]
    effect: refuses
    message: the API refuses {found} at the root of the schema; Claude Code flattens it or leaves the tool out
    fix: Put the alternatives under a property, or list all parameters and check the combination in the tool.
    evidence: copy
    source: https://code.claude.com/docs/en/mcp#tool-input-schemas-with-a-root-level-combinator
    date: 2026-11

  - id: claude.description-length
    check: description-length
    limit: 2048
    effect: drops
    message: the description has {found} characters, and Claude Code cuts it at 2 KB
    fix: Shorten it, and put what matters first.
    evidence: copy
    source: https://code.claude.com/docs/en/mcp
    date: 2027-01

  - id: claude.instructions-length
    check: instructions-length
    limit: 2048
    effect: drops
    message: the instructions have {found} characters, and Claude Code cuts them at 2 KB
    fix: Shorten them, and put what matters first.
    evidence: copy
    source: https://code.claude.com/docs/en/mcp
    date: 2027-01

  - id: cursor.name-length
    check: name-length
    limit: 59
    prefix: "{server}"
    effect: drops
    message: the names of server and tool have {found} characters; from 60 the tool is reported to be left out
    fix: Shorten the name of the tool or of the server.
    evidence: issue
    source: https://github.com/ComposioHQ/composio/issues/2788
    date: 2026-02

  - id: cursor.tool-count
    check: tool-count
    limit: 80
    effect: warns
    message: lists {found} tools; more than 80 are reported to draw a warning
    fix: Merge tools, or let users switch groups of them off.
    evidence: issue
    source: https://github.com/Snowflake-Labs/mcp/issues/77
    date: 2025-09

  - id: openai.name
    check: name-pattern
    pattern: "[A-Za-z0-9_-]{1,64}"
    effect: refuses
    message: the API refuses the name {found}
    fix: Use up to 64 ASCII letters, digits, `_` and `-`.
    evidence: source
    source: https://github.com/openai/openai-python/blob/9c23e2dda7b4d6f61f3123ad89e01ad0e80e6fa9/src/openai/types/shared/function_definition.py
    date: 2027-01

  - id: openai.tool-count
    check: tool-count
    limit: 128
    effect: refuses
    message: lists {found} tools; the API is reported to refuse more than 128
    fix: Merge tools, or let users switch groups of them off.
    evidence: issue
    source: https://github.com/zed-industries/zed/issues/32946
    date: 2025-06

  - id: openai.root-object
    check: shape
    shape: root-not-object
    effect: refuses
    message: '{found} is not of type object, which the API is reported to refuse'
    fix: 'Set `"type": "object"` at the root.'
    evidence: issue
    source: https://github.com/langchain-ai/langchainjs/issues/9804
    date: 2027-01

  - id: openai.root-keywords
    check: root-keywords
    keywords: [oneOf, anyOf, allOf, enum, not]
    effect: refuses
    message: the API is reported to refuse {found} at the root of the schema
    fix: Put the alternatives under a property, or list all parameters and check the combination in the tool.
    evidence: issue
    source: https://github.com/langchain-ai/langchainjs/issues/9804
    date: 2027-01

  - id: openai.root-properties
    check: shape
    shape: root-without-properties
    effect: refuses
    message: '{found} has no `properties`, which the API is reported to refuse'
    fix: 'Add `"properties": {}`.'
    evidence: issue
    source: https://github.com/openai/openai-agents-python/issues/449
    date: 2025-04

  - id: openai.array-items
    check: shape
    shape: array-without-items
    effect: refuses
    message: '{found} is an array without `items`, which the API is reported to refuse'
    fix: Add `items`, with the type of the elements.
    evidence: issue
    source: https://github.com/spacelift-io/spacectl/issues/402
    date: 2026-03

  - id: gemini.name
    check: name-pattern
    pattern: "[A-Za-z_][A-Za-z0-9_.:-]{0,127}"
    effect: refuses
    message: the API refuses the name {found}
    fix: Start with a letter or `_`, and use up to 128 ASCII letters, digits, `_`, `.`, `:` and `-`.
    evidence: source
    source: https://github.com/googleapis/python-genai/blob/66807187f2123c6676175ac991f4e34eb09200d1/google/genai/types.py
    date: 2027-01

  - id: gemini.name-length
    check: name-length
    limit: 63
    prefix: "mcp_{server}_"
    effect: changes
    message: the name has {found} characters with its prefix; past 63, Gemini CLI cuts out its middle
    fix: Shorten the name of the tool or of the server.
    evidence: copy
    source: https://github.com/google-gemini/gemini-cli/blob/main/docs/tools/mcp-server.md
    date: 2027-01

  - id: gemini.tool-count
    check: tool-count
    limit: 512
    effect: refuses
    message: lists {found} tools; the API takes 512
    fix: Merge tools, or let users switch groups of them off.
    evidence: source
    source: https://github.com/googleapis/python-genai/blob/66807187f2123c6676175ac991f4e34eb09200d1/google/genai/types.py
    date: 2027-01

  - id: gemini.parameter-name
    check: parameter-pattern
    pattern: "[A-Za-z_][A-Za-z0-9_]{0,63}"
    effect: depends
    message: the parameter name {found} is refused where a client uses the API's `parameters` field
    fix: Start with a letter or `_`, and use up to 64 ASCII letters, digits and `_`.
    evidence: source
    source: https://github.com/googleapis/python-genai/blob/66807187f2123c6676175ac991f4e34eb09200d1/google/genai/types.py
    date: 2027-01

  - id: gemini.keywords
    check: keywords
    keywords: [const, oneOf, allOf, not, exclusiveMinimum, exclusiveMaximum]
    effect: depends
    message: the API's `parameters` field, which some clients use, has no {found}
    fix: Write `enum` for `const`, `anyOf` for `oneOf` and inclusive bounds; check the rest in the tool.
    evidence: source
    source: https://github.com/googleapis/python-genai/blob/66807187f2123c6676175ac991f4e34eb09200d1/google/genai/types.py
    date: 2027-01

  - id: gemini.type-list
    check: shape
    shape: type-list
    effect: refuses
    message: '{found} has a list of types, which the API is reported to refuse'
    fix: Give one type, and leave an optional parameter out of `required`.
    evidence: issue
    source: https://github.com/taylorwilsdon/google_workspace_mcp/issues/1099
    date: 2026-09

  - id: gemini.object-properties
    check: shape
    shape: nested-object-without-properties
    effect: depends
    message: '{found} is an object without `properties`, which the API is reported to refuse through some clients'
    fix: List its properties, or take the value as a string of JSON.
    evidence: issue
    source: https://github.com/MarkusPfundstein/mcp-obsidian/issues/21
    date: 2025-03

  - id: gemini.parameter-type
    check: shape
    shape: parameter-without-type
    effect: depends
    message: '{found} has no `type`, which the API is reported to refuse where a client uses its `parameters` field'
    fix: Give the parameter a `type` or an `anyOf` of types, and inline a `$ref`.
    evidence: issue
    source: https://github.com/awslabs/mcp/issues/661
    date: 2025-06

  - id: gemini.ref-siblings
    check: shape
    shape: ref-with-siblings
    effect: refuses
    message: '{found} has other keywords beside `$ref`, which the API is reported to refuse'
    fix: Keep only `description` and `default` beside it, or inline the definition.
    evidence: issue
    source: https://github.com/anomalyco/opencode/issues/12295
    date: 2026-02

  - id: gemini.array-items
    check: shape
    shape: array-without-items
    effect: refuses
    message: '{found} is an array without `items`, which the API is reported to refuse'
    fix: Add `items`, with the type of the elements.
    evidence: issue
    source: https://github.com/backstage/backstage/issues/34038
    date: 2026-04
