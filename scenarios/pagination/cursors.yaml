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
          names: $list.last_page_names
        otherwise: the same cursor gave the last page before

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
