scenarios:
  - id: unknown-method
    title: An unknown method is refused with -32601
    checks: jsonrpc.method-not-found
    each:
      # The ids vary too, since errors are often built apart from results.
      case:
        - {label: no/such-method, id: 91}
        - {label: tools/no-such-method, id: "91"}
        - {label: tools/list/no-such-method, id: -91}
        - {label: notifications/no-such-method, id: 93}  # the id makes it a request, whatever its name
        - {label: rpc.no-such-method, id: 94}  # JSON-RPC keeps this prefix for itself
        - {label: roots/list, id: 95}  # the protocol has it, but only clients serve it
        - {label: Tools/List, id: "ошибка"}
        - {label: constructor, id: 9007199254740990}  # found on every JavaScript object
    steps:
      - send: $case.label
        envelope: {id: $case.id}
        expect:
          error: {code: -32601}
