# The handshake. Rules judge the versions that the server answers with.
scenarios:
  - id: initialize
    title: initialize is accepted from any valid client
    checks: handshake.initialize
    needs: {connection: fresh, transport: [http, sse]}
    each:
      client:
        - label: capabilities of its own, _meta, and a title and non-ASCII text in clientInfo
          params:
            capabilities: {experimental: {com.example/trial: {depth: 1}}, com.example/custom: {}}
            clientInfo: {name: Klient för prov, title: 試験, version: nightly}
            _meta: {com.example/trace: abc}
        - label: no capabilities
          params: {capabilities: {}}
    steps:
      - send: initialize
        params: $client.params
        expect: {$$not: {error: {}}, answered: true}
        otherwise: a valid client was refused
      - notify: notifications/initialized

  - id: ping-before-initialized
    title: A ping that comes before notifications/initialized is answered
    checks: handshake.ping
    implied-by: handshake/ping
    needs: {connection: fresh}
    steps:
      - send: initialize
        params: {protocolVersion: 2024-11-05}
        assume: {result: {}}
      # A server may hold the answer back until the handshake is over, but not refuse.
      - send: ping
        start: early
      - notify: notifications/initialized
      - wait: early
        expect: {result: {}}
        otherwise: a ping that came before notifications/initialized was not served

  - id: ping
    title: ping is answered, with or without params
    checks: handshake.ping
    steps:
      - send: ping
        expect: {result: {}}
      - send: ping
        params: {}
        expect: {result: {}}
        otherwise: its params are an empty object
      - send: ping
        meta: {com.example/trace: abc}
        expect: {result: {}}
        otherwise: it has _meta
