scenarios:
  - id: unknown-method
    title: An unknown method is refused with -32601
    checks: jsonrpc.method-not-found
    each:
      method: [no/such-method, tools/no-such-method]
    steps:
      - send: $method
        expect:
          error: {code: -32601}
