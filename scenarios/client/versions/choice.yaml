client-scenarios:
  - id: several-listed
    title: The client finds its version among those that server/discover lists
    checks: client.versions.selects
    needs: {launch: shared}
    mock:
      - on: server/discover
        result: {supportedVersions: ["2099-01-01", $mock.revision, "2025-11-25"]}
    only-if: {methods: {$$contains: server/discover}}
    if-not: the client does not send server/discover
    expect: {outcome: succeeded, then: {$$not: {$$contains: initialize}}}
    otherwise: supportedVersions began with a version from the future, and the client did not go on in its own

  - id: none-listed
    title: The client stops when server/discover lists no version of its own
    checks: client.versions.selects
    mock:
      - on: server/discover
        result: {supportedVersions: ["2099-01-01"]}
    only-if: {methods: {$$contains: server/discover}}
    if-not: the client does not send server/discover
    expect: {called: false}
    otherwise: supportedVersions had only a version from the future, and the client called a tool all the same

  - id: retries
    title: After UnsupportedProtocolVersion, the client retries with a listed version
    checks: client.versions.selects
    mock:
      - nth: 1
        status: 400
        error:
          code: -32022
          message: Unsupported protocol version
          data: {supported: ["2099-01-01", $mock.revision], requested: $mock.revision}
    expect: {called: true}
    otherwise: its first request got error -32022 with a version that it speaks, and it did not retry with that

  - id: no-fallback
    title: The client does not fall back to initialize after an error of the stateless era
    checks: client.versions.selects
    needs: {transport: http}
    each:
      refusal:
        - label: error -32022 that lists only a future version
          error: {code: -32022, message: Unsupported, data: {supported: ["2099-01-01"], requested: $mock.revision}}
        - label: error -32020
          error: {code: -32020, message: Header mismatch}
    mock:
      - {status: 400, error: $refusal.error}
    expect:
      outcome: {$$not: hung}
      then: {$$not: {$$contains: initialize}}
    otherwise: each request got this error, and the client did not stop there

  - id: no-stdio-fallback
    title: On stdio too, the client does not fall back to initialize after error -32022
    checks: client.versions.selects
    needs: {transport: stdio}
    mock:
      - error: {code: -32022, message: Unsupported, data: {supported: ["2099-01-01"], requested: $mock.revision}}
    expect:
      outcome: {$$not: hung}
      then: {$$not: {$$contains: initialize}}
    otherwise: error -32022 listed only a future version, and the client did not stop there

  - id: probes
    title: On stdio the client begins with server/discover
    checks: client.versions.probes
    expect:
      methods: {$$first: server/discover}
    otherwise: its first request was not server/discover
