scenarios:
  - id: stable-cursors
    title: A cursor that is used again gives the same page
    checks: pagination.stable-cursors
    each: {list: paged-lists}
    steps:
      - list: $list.method
        save: whole
        assume: {names: $list.names}
      - list: $list.method
        params: {cursor: $whole.pages.-2.nextCursor}
        expect:
          result: {}
          names: $list.last_names

  - id: invalid-cursor
    title: A cursor that the server never issued is refused with -32602
    checks: pagination.invalid-cursor
    each: {list: opaque-lists}
    steps:
      - send: $list.method
        params: {cursor: "mcp-conformance: not a cursor!"}
        expect:
          error: {code: -32602}
      # This one is base64, and where cursors are encoded names it is a position.
      - send: $list.method
        params: {cursor: bm90IGEgY3Vyc29y}
        expect:
          $$anyOf: [{result: {}}, {error: {code: -32602}}]
        otherwise: the code for an invalid cursor is -32602

  - id: mistyped-cursor
    title: A list with pages refuses a cursor that is no string
    checks: pagination.invalid-cursor
    implied-by: pagination/invalid-cursor
    needs: {alone: true}
    each: {list: paged-lists}
    steps:
      - send: $list.method
        params: {cursor: 1}
        expect:
          $$not: {result: {}}
        otherwise: its cursor is a number, so it should be refused
