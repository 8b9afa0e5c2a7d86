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

  - id: exit-on-error
    title: The client exits with another status than 0 when its call gets an error
    checks: client.basics.exit
    mock:
      - on: tools/call
        error: {code: -32603, message: Failed, data: $mock.word}
    expect: {exit-status: {$$not: 0}}
    otherwise: tools/call got error -32603, which the client took for a success or did not report
