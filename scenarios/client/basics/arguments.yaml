client-scenarios:
  - id: arguments
    title: add_numbers is called with two numbers
    checks: client.basics.arguments
    expect:
      requests:
        tools/call:
          $$first: {params: {name: add_numbers, arguments: {a: {$$type: number}, b: {$$type: number}}}}
