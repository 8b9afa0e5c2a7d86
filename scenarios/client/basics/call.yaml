client-scenarios:
  - id: arguments
    title: add_numbers is called with two numbers
    checks: client.basics.arguments
    expect:
      requests:
        tools/call:
          $$first: {params: {name: add_numbers, arguments: {a: {$$type: number}, b: {$$type: number}}}}

  - id: one-call
    title: A call that succeeds is sent once
    checks: client.basics.one-call
    expect:
      requests: {tools/call: {$$size: 1}}
    otherwise: add_numbers had its result, and the client called it again

  - id: no-repeat-after-tool-error
    title: A call whose result has isError is sent once
    checks: client.basics.one-call
    implied-by: [client/basics/one-call]
    mock:
      - {on: tools/call, result: {isError: true}}
    expect:
      requests: {tools/call: {$$size: 1}}
    otherwise: add_numbers had a result with isError, and the client sent the same call again

  - id: right-tool
    title: The client finds its tool among others with similar names
    checks: client.basics.call
    implied-by: [client/basics/arguments]
    mock:
      - on: tools/list
        result:
          tools:
            - $$merge: [$mock.tool, {name: add_numbers_v2}]
            - $$merge: [$mock.tool, {name: ADD_NUMBERS}]
            - $mock.tool
            - $$merge: [$mock.tool, {name: math.add_numbers}]
            - $$merge: [$mock.tool, {name: add-numbers}]
    expect:
      requests: {tools/call: {$$contains: {params: {name: add_numbers}}}}
    otherwise: add_numbers was the third of five tools whose names differ in case or punctuation, and the client did not call it
