client-scenarios:
  - id: fresh
    title: A list is not fetched again while it is fresh
    checks: client.caching.fresh
    mock:
      - {on: tools/list, result: {ttlMs: 3600000, cacheScope: public}}
    expect: {requests: {tools/list: {$$size: 1}}}
    otherwise: the list had a ttlMs of an hour, and the client fetched it again

  - id: no-polling
    title: ttlMs does not start a timer for fetching the list again
    checks: client.caching.no-polling
    mock:
      - {on: tools/list, result: {ttlMs: 20}}
      - {on: tools/call, delay: 0.6}
    expect: {requests: {tools/list: {$$size: {$$max: 4}}}}
    otherwise: the list had a ttlMs of 20, and the client kept fetching it while it waited for its call

  - id: key
    title: A cached page does not stand in for the next
    checks: client.caching.key
    each:
      ttl: [0, 3600000]
    mock:
      - on: tools/list
        when: {params: {cursor: {$$exists: false}}}
        result: {tools: [{$$merge: [$mock.tool, {name: first}]}], nextCursor: second, ttlMs: $ttl}
    only-if: {requests: {tools/list: {$$contains: {params: {cursor: second}}}}}
    if-not: the client asks for no second page
    expect: {requests: {tools/list: {$$contains: {params: {cursor: second}}}}}
    otherwise: with this ttlMs on the first page, the client did not ask for the second
