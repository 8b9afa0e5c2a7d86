tools:
  - name: add
    arguments: {a: 1, b: 2}

scenarios:
  - id: sums
    title: add sums its arguments
    checks: tools.call
    needs: {revisions: 2025-06-18.., capabilities: {tools: {}}, tool: add, connection: own}
    each: {case: [{a: 2, sum: 5}, {a: 3, sum: 6}]}
    steps:
      - send: tools/call
        params: {name: add, arguments: {a: $case.a, b: 3}}
        save: reply
        expect: {result: {structuredContent: {$$equals: {result: $case.sum}}}}
      - check: {$$join: [sum, "=", $reply.result.structuredContent.result]}
        expect: {$$matches: "^sum=[56]$", $$size: {$$min: 5, $$max: 5}}

  - id: lists
    each: {list: lists}
    steps:
      - list: $list.method
        via: second
        expect: {names: {$$sameItems: $list.names}, items: {$$every: {$$type: object}}}

  - id: modest-client
    needs: {revisions: handshake}
    steps:
      - send: ping
        via: bare
        start: ping
      - wait: ping
        expect: {result: {}}

  - id: junk
    needs: {alone: true}
    steps:
      - bytes: 7b22ff227d
        expect: {result: {$$exists: false}}
      - raw: {$$altered: ['{"jsonrpc": "2.0"}', halved]}
        expect: {$$anyOf: [{error: {}}, {answered: false}]}

  - id: wrong
    steps:
      - send: tools/call
        params: {name: add, arguments: {$$merge: [{a: 1}, {b: 1}]}}
        expect: {result: {structuredContent: {result: 3}}}
        otherwise: one and one should make three
