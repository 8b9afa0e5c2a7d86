scenarios:
  - id: json-schema-2020-12
    title: A tool's schema keeps the keywords of JSON Schema 2020-12
    reported-as: json-schema-2020-12-tool-found
    steps:
      - list: tools/list
        expect: {items: {$$contains: &tool {name: json_schema_2020_12_tool}}}

  - id: json-schema-2020-12
    reported-as: json-schema-2020-12-$schema
    steps:
      - list: tools/list
        expect: {items: {$$contains: {<<: *tool, inputSchema: {$schema: "https://json-schema.org/draft/2020-12/schema"}}}}

  - id: json-schema-2020-12
    reported-as: json-schema-2020-12-$defs
    steps:
      - list: tools/list
        expect: {items: {$$contains: {<<: *tool, inputSchema: {$defs: {address: {}}}}}}

  - id: json-schema-2020-12
    reported-as: json-schema-2020-12-additionalProperties
    steps:
      - list: tools/list
        expect: {items: {$$contains: {<<: *tool, inputSchema: {additionalProperties: false}}}}

  - id: json-schema-2020-12
    reported-as: sep-2106-composition-keywords-preserved
    needs: &stateless {revisions: stateless}
    steps:
      - list: tools/list
        expect: {items: {$$contains: {<<: *tool, inputSchema: {allOf: {$$contains: {anyOf: &there {$$exists: true}}}}}}}

  - id: json-schema-2020-12
    reported-as: sep-2106-conditional-keywords-preserved
    needs: *stateless
    steps:
      - list: tools/list
        expect: {items: {$$contains: {<<: *tool, inputSchema: {if: *there, then: *there, else: *there}}}}

  - id: json-schema-2020-12
    reported-as: sep-2106-anchor-keyword-preserved
    needs: *stateless
    steps:
      - list: tools/list
        expect: {items: {$$contains: {<<: *tool, inputSchema: {$defs: {address: {$anchor: *there}}}}}}
