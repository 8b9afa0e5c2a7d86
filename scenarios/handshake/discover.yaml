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

  - id: advertised-versions
    title: No version in supportedVersions is refused as unsupported
    checks: handshake.discover-versions
    each: {version: other-advertised-versions}
    steps:
      - send: server/discover
        meta: {protocolVersion: $version}
        expect: {$$not: {error: {code: -32022}}, answered: true}
        otherwise: a version from supportedVersions was not served

  - id: unsupported-version
    title: Each method refuses an unsupported version with -32022, also after good requests
    checks: handshake.unsupported-version
    each: {request: requests-in-unsupported-versions}
    steps:
      - send: $request.method
        params: $request.params
        meta: {protocolVersion: $request.version}
        expect:
          error: {code: -32022}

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

  - id: unsupported-version-first
    title: An unsupported version is refused as the first request, and the retry in a supported one is served
    checks: handshake.unsupported-version
    implied-by: handshake/unsupported-version
    needs: {connection: fresh}
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        meta: {protocolVersion: 2099-01-01}
        expect:
          error: {code: -32022}
      - send: $request.method
        params: $request.params
        expect: {result: {}}
