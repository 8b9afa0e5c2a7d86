# Discovery and versions in the stateless era.
scenarios:
  - id: discover
    title: server/discover is answered, both first and later, and for any client
    checks: handshake.discover
    steps:
      - send: server/discover
        expect: {result: {}}
      - send: server/discover
        meta: {clientCapabilities: {}}
        expect: {result: {}}
      - check: $server
        expect: {introduction: {$$size: {$$min: 1}}}
        otherwise: server/discover got no result as the first request

  - id: malformed-version
    title: A version that only resembles a supported one is refused
    checks: handshake.unsupported-version
    implied-by: handshake/unsupported-version
    each:
      version: [2026-07-28-draft, 2026-07, latest]
    steps:
      - send: $server.probe
        meta: {protocolVersion: $version}
        expect:
          # What is no date may also count as a bad parameter or header.
          error: {code: {$$anyOf: [-32022, -32602, -32600, -32020]}}
        otherwise: it was not refused for its version
