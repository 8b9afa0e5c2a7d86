scenarios:
  - id: batch
    title: Each request in a batch is answered
    checks: jsonrpc.batch
    needs: {alone: true}
    steps:
      - raw:
          - {jsonrpc: "2.0", id: batch-1, method: $server.probe}
          - {jsonrpc: "2.0", method: notifications/roots/list_changed}
          - {jsonrpc: "2.0", id: 92, method: $server.probe}
        expect: {status: {$$max: 299}}
        otherwise: this revision requires servers to accept batches
      - wait: connection
        expect:
          responses:
            $$allOf:
              - $$contains: {id: batch-1, result: {}}
              - $$contains: {id: 92, result: {}}
        otherwise: a request in the batch was not answered as it is alone
      - send: no/such-method
        assume: {error: {}}
        otherwise: valid requests in a batch are answered, but an unknown method gets no error even alone
      - raw:
          - {jsonrpc: "2.0", id: batch-2, method: no/such-method}
          - {jsonrpc: "2.0", id: batch-3, method: $server.probe}
        expect: {status: {$$max: 299}}
        otherwise: one unknown method must not fail the whole batch
      - wait: connection
        expect:
          responses:
            $$allOf:
              - $$contains: {id: batch-2}
              - $$contains: {id: batch-3, result: {}}
        otherwise: a request in a batch with an unknown method was not answered as it is alone

  - id: batch-without-requests
    title: A batch without requests gets no result, and no empty array
    checks: jsonrpc.batch-empty
    needs: {alone: true}
    implied-by: messages/batch
    steps:
      - raw:
          - {jsonrpc: "2.0", method: notifications/roots/list_changed}
        expect: {result: {$$exists: false}, body: {$$not: []}}
      - raw: []
        expect: {result: {$$exists: false}, body: {$$not: []}}
        otherwise: an empty batch calls for a single error
