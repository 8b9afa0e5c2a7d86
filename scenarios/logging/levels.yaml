# These also bring out the logs that conformance/rules/logging.py judges.
# Some servers keep one level for all their sessions, so whatever sets one runs alone.
scenarios:
  - id: invalid-session-level
    title: logging/setLevel refuses an unknown or missing level with -32602
    checks: logging.invalid-level
    needs: {revisions: handshake, capabilities: {logging: {}}, alone: true, connection: shared}
    steps:
      - send: logging/setLevel
        params: {level: info}
        assume: {result: {}}
      - send: logging/setLevel
        params: {level: verbose}
        expect:
          error: {code: -32602}
      - send: logging/setLevel
        params: {}
        expect:
          error: {code: -32602}
        otherwise: it names no level, which calls for error -32602

  - id: set-level
    title: logging/setLevel accepts each of the eight levels
    checks: logging.set-level
    needs: {capabilities: {logging: {}}, alone: true, connection: shared}
    each: {request: logged-requests}
    steps:
      - send: logging/setLevel
        params: {level: $request.level}
        expect: {result: {}}
      - send: $request.method
        params: $request.params

  - id: request-level
    title: A request may set each of the eight levels
    checks: logging.level-accepted
    each: {request: logged-requests}
    steps:
      - send: $request.method
        params: $request.params
        meta: {logLevel: $request.level}
        expect: {result: {}}

  - id: invalid-request-level
    title: A request with an unknown level is refused with -32602
    checks: logging.invalid-level
    needs: {revisions: stateless, capabilities: {logging: {}}}
    implied-by: logging/request-level
    each: {request: requests-with-unknown-levels}
    steps:
      - send: $request.method
        params: $request.params
        meta: {logLevel: $request.level}
        expect:
          error: {code: -32602}
