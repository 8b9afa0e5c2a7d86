scenarios:
  - id: list
    title: A server that declares resources lists them
    checks: resources.list
    needs: {capabilities: {resources: {}}}
    steps:
      - send: resources/list
        expect: {result: {}}

  - id: templates-list
    title: A server that declares resources lists its templates, even if it has none
    checks: resources.templates-list
    implied-by: resources/list
    needs: {capabilities: {resources: {}}}
    steps:
      - send: resources/templates/list
        expect: {result: {}}
