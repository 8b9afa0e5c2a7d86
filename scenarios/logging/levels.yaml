# Some servers keep one level for all their sessions, so whatever sets one runs alone.
scenarios:
  - id: invalid-session-level
    title: logging/setLevel refuses an unknown or missing level with -32602
    checks: logging.invalid-level
    needs: {revisions: handshake, capabilities: {logging: {}}, alone: true}
    steps:
      - send: logging/setLevel
        params: {level: info}
        assume: {result: {}}
      - send: logging/setLevel
        params: {level: verbose}
        expect:
          error: {code: -32602}
        otherwise: the level verbose does not exist, which calls for error -32602
      - send: logging/setLevel
        params: {}
        expect:
          error: {code: -32602}
        otherwise: it names no level, which calls for error -32602
