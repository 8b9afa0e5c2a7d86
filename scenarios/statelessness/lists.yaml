# A list may change over time, so each reading that is compared lies between two that agree.
scenarios:
  # First, since reading the lists on another process would teach it their cursors.
  - id: cursor-on-any-connection
    title: A cursor works on another connection and on each replica
    checks: statelessness.any-connection
    implied-by: statelessness/lists-agree
    each: {list: lists-with-cursors, peer: peers}
    steps:
      - {send: $list.method, assume: {result: {nextCursor: {$$type: string}}}, save: first}
      - send: $list.method
        params: {cursor: $first.result.nextCursor}
        via: $peer.name
        expect: {result: {}}

  - id: lists-agree
    title: Lists are the same on a used connection, on a new one and on each replica
    checks: statelessness.lists-do-not-vary
    implied-by: statelessness/lists-unchanged-by-requests
    each: {list: used-lists, peer: peers}
    steps:
      - {list: $list.method, via: $peer.name, assume: {result: {}}, save: before}
      - {list: $list.method, assume: {result: {}}, save: main}
      - list: $list.method
        via: $peer.name
        assume: {names: {$$sameItems: $before.names}}
        otherwise: the list changed meanwhile
      - check: {writable: $list.writable, names: $main.names}
        assume: {$$anyOf: [{writable: false}, {names: {$$sameItems: $before.names}}]}
        otherwise: &written the lists differ, but a tool that is not marked read-only may have changed one
      - check: $main.names
        expect: {$$sameItems: $before.names}
        otherwise: the main connection's list differs

  # Other checks use the second connection too, so only one of its own is sure to be unused.
  - id: lists-agree-when-new
    title: Lists are the same on a used connection and on one that has only listed
    checks: statelessness.lists-do-not-vary
    implied-by: [statelessness/lists-agree, statelessness/lists-unchanged-by-requests]
    needs: {transport: http, connection: own}
    each: {list: used-lists}
    steps:
      - {list: $list.method, assume: {result: {}}, save: before}
      - {list: $list.method, via: main, assume: {result: {}}, save: main}
      - {list: $list.method, assume: {names: {$$sameItems: $before.names}}}
      # A tool may have changed the list and changed it back, but hardly twice in step with these readings.
      - {list: $list.method, via: main, assume: {names: {$$sameItems: $main.names}}}
      - check: $main.names
        expect: {$$sameItems: $before.names}
        otherwise: the main connection's list differs

  - id: lists-unchanged-by-requests
    title: Using a tool, prompt or resource does not change their list each time
    checks: statelessness.lists-do-not-vary
    needs: {alone: exclusive}
    each: {list: lists-with-requests}
    steps:
      - {list: $list.method, assume: {result: {}}, save: before}
      - &use {send: $list.request.method, params: $list.request.params}
      - {list: $list.method, assume: {result: {}}, save: between}
      - {list: $list.method, assume: {names: {$$sameItems: $between.names}}}
      - *use
      - {list: $list.method, assume: {result: {}}, save: after}
      - check: [$before.names, $after.names]
        expect: {$$contains: {$$sameItems: $between.names}}
        otherwise: the list changed with each of two requests, and held still between them

  - id: lists-ignore-client-info
    title: Lists are the same whatever the client calls itself
    checks: statelessness.client-info-ignored
    implied-by: [statelessness/lists-agree, statelessness/lists-agree-when-new, statelessness/lists-unchanged-by-requests]
    each: {list: used-lists}
    steps:
      - list: $list.method
        meta: {clientInfo: {name: claude-code, version: 2.1.0}}
        assume: {result: {}}
        save: other
      - {list: $list.method, meta: {clientInfo: $$omit}, save: nameless}
      - {list: $list.method, assume: {names: {$$sameItems: $list.names}}}
      - check: {writable: $list.writable, readings: [$other, $nameless]}
        assume: {$$anyOf: [{writable: false}, {readings: {$$every: {names: {$$sameItems: $list.names}}}}]}
        otherwise: *written
      - check: $other.names
        expect: {$$sameItems: $list.names}
        otherwise: a client with another name gets another list
      - {check: $nameless, assume: {result: {}}}
      - check: $nameless.names
        expect: {$$sameItems: $list.names}
        otherwise: a client without clientInfo gets another list
