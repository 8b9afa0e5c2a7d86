# These ask only that nothing malformed is served; rules judge the codes of the errors. The steps of a scenario are one
# case, so that a server which dies of them is started again only once.

scenarios:
  - id: parse-error
    title: Text that is not JSON is not served
    checks: jsonrpc.parse-error
    needs: {alone: true}
    steps:
      - raw: this is not JSON
        expect: {result: {$$exists: false}, status: {$$not: 202}}
        otherwise: it is not JSON
      - raw: '{"jsonrpc":"2.0","id":"cut-short","method":"ping"'
        expect: {result: {$$exists: false}, status: {$$not: 202}}
        otherwise: its JSON is cut short
      - bytes: 7b22ff227d  # {"?"}, around a byte that UTF-8 never has
        expect: {result: {$$exists: false}, status: {$$not: 202}}
        otherwise: it is not UTF-8

  - id: invalid-request
    title: JSON that is not a request is not served
    checks: jsonrpc.invalid-request
    needs: {alone: true}
    steps:
      - send: $server.probe
        envelope: {method: $$omit}
        expect: {result: {$$exists: false}}
        otherwise: it has no method
      - send: $server.probe
        envelope: {method: 5}
        expect: {result: {$$exists: false}}
        otherwise: its method is a number
      - send: $server.probe
        envelope: {id: {nested: 1}}
        expect: {result: {$$exists: false}}
        otherwise: its id is an object
      - send: $server.probe
        envelope: {id: true}  # which Python counts among the integers
        expect: {result: {$$exists: false}}
        otherwise: its id is a boolean
      - raw: "42"
        expect: {result: {$$exists: false}}
        otherwise: it is a number
      - raw: "null"  # the one value whose members JavaScript cannot look up
        expect: {result: {$$exists: false}}
        otherwise: it is null
      - raw: [42]
        expect: {result: {$$exists: false}}
        otherwise: it is an array that holds a number

  - id: strict-envelope
    title: A request with a wrong jsonrpc, or with text for params, is not served
    checks: jsonrpc.strict-envelope
    needs: {alone: true}
    steps:
      - send: $server.probe
        envelope: {jsonrpc: "1.0"}
        expect: {result: {$$exists: false}}
        otherwise: its jsonrpc is "1.0"
      - send: $server.probe
        envelope: {jsonrpc: 2.0}
        expect: {result: {$$exists: false}}
        otherwise: its jsonrpc is a number
      - send: $server.probe
        envelope: {jsonrpc: $$omit}
        expect: {result: {$$exists: false}}
        otherwise: it has no jsonrpc
      - send: $server.probe
        params: not an object
        expect: {result: {$$exists: false}}
        otherwise: its params are a string

  - id: null-id
    title: A request with a null id is not served
    checks: jsonrpc.null-id
    needs: {alone: true}
    implied-by: errors/invalid-request
    steps:
      - send: $server.probe
        envelope: {id: null}
        expect: {result: {$$exists: false}}
        otherwise: its id is null

  - id: mistyped-capabilities
    title: A request whose client capabilities or version are of another type is refused
    checks: jsonrpc.invalid-params
    needs: {revisions: stateless, alone: true}
    implied-by: [statelessness/capabilities-required, handshake/unsupported-version]
    steps:
      - send: $server.probe
        meta: {clientCapabilities: null}
        expect: {result: {$$exists: false}}
        otherwise: its clientCapabilities are null
      - send: $server.probe
        meta: {clientCapabilities: [elicitation]}
        expect: {result: {$$exists: false}}
        otherwise: its clientCapabilities are an array
      - send: $server.probe
        meta: {protocolVersion: 20260728}
        expect: {result: {$$exists: false}}
        otherwise: its protocolVersion is a number

  # Any answer will do: it shows the server's error, or an exception that nothing caught.
  - id: incomplete-initialize
    title: An initialize that names no version and no client is answered
    checks: jsonrpc.survives-bad-input
    needs: {revisions: handshake, connection: fresh, transport: http, alone: true}
    steps:
      - send: initialize
        params: {protocolVersion: $$omit, clientInfo: $$omit}
        expect:
          $$anyOf:
            - answered: true
            - status: {$$min: 400, $$max: 499}
        otherwise: it has no protocolVersion and no clientInfo, which calls for an error

  - id: blank-line
    title: A blank line does not stop the server
    checks: jsonrpc.survives-bad-input
    needs: {transport: stdio, alone: true}
    steps:
      - raw: ""
        expect: {result: {$$exists: false}}
        otherwise: it is a blank line
