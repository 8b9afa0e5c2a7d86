scenarios:
  - id: token-accepted
    title: A request of any method may have a progress token
    checks: progress.token-accepted
    each: {request: requests}
    steps:
      - send: $request.method
        params: $request.params
        meta: {progressToken: 7301}
        expect: {result: {}}
        otherwise: it has a progressToken
