# A feature that is served but not declared. Many SDKs answer with an empty list for a feature that the server lacks,
# so only a list with something in it shows the feature.
scenarios:
  - id: undeclared-list
    title: A server that lists tools, prompts or resources declares them
    checks: [tools.capability, prompts.capability, resources.capability]
    each: {list: undeclared-lists}
    steps:
      - send: $list.method
        expect:
          $$not: {result: {$$contains: {$$type: array, $$size: {$$min: 1}}}}
        otherwise: it lists something, although the server does not declare the capability

  - id: undeclared-completions
    title: A server that suggests completions declares them
    checks: completion.capability
    needs:
      server: {introduction: {capabilities: {completions: {$$exists: false}}}}
    each: {completion: blank-completions}
    steps:
      - send: completion/complete
        params: $completion.params
        expect:
          $$not: {result: {completion: {values: {$$size: {$$min: 1}}}}}
        otherwise: it suggests values, although the server does not declare the capability
