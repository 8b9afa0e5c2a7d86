scenarios:
  - id: read
    title: A server that lists resources serves resources/read
    checks: resources.read
    each: {uri: readable-uri}
    steps:
      # Another error may come from whatever stands behind the resource.
      - send: resources/read
        params: {uri: $uri}
        expect:
          answered: true
          $$not: {error: {code: -32601}}
        otherwise: the server lists resources, so it must serve this method

  - id: not-found
    title: A resource that does not exist draws -32602
    checks: resources.not-found
    implied-by: [resources/read, resources/list]
    each: {uri: missing-uris}
    steps:
      - send: resources/read
        params: {uri: $uri}
        answers: {}
        expect:
          error: {code: -32602}

  - id: not-found-in-template
    title: What fits a template but does not exist draws -32602
    checks: resources.not-found-in-template
    implied-by: [resources/not-found, errors/retired-codes]
    each: {uri: unlikely-uris}
    steps:
      # A template may make up contents for any value, and its handler may fail on this one.
      - send: resources/read
        params: {uri: $uri}
        expect:
          $$not:
            $$anyOf:
              - result: {contents: []}
              - error: {code: {$$not: -32602}, message: {$$matches: '(?i)not found|no such|does not exist'}}
        otherwise: a missing resource calls for error -32602, not another code or an empty contents array

  - id: not-found-legacy
    title: A resource that does not exist draws -32002
    checks: resources.not-found-legacy
    implied-by: [resources/read, resources/list]
    each: {uri: missing-uris}
    steps:
      - send: resources/read
        params: {uri: $uri}
        expect:
          error: {code: -32002}

  - id: invalid-uri
    title: Text that is no URI is not read as a resource
    checks: resources.validates-uri
    implied-by: resources/not-found
    each:
      readable: readable-uri
      text: ["not a URI %zz", ""]
    needs: {alone: true}
    steps:
      - send: resources/read
        params: {uri: $text}
        expect:
          $$anyOf:
            - result: {$$exists: false}
            - result: {contents: []}
        otherwise: this is no URI, so it must be refused
      - send: resources/read
        params: {uri: $readable}
        assume: {result: {}}
