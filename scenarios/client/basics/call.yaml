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
