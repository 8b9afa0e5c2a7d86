scenarios:
  - id: read
    title: A server that lists resources serves resources/read
    checks: resources.read
    each: {uri: readable-uri}
    steps:
      # Another error may come from whatever stands behind the resource.
      - send: resources/read
        params: {uri: $uri}
        expect: &served
          answered: true
          $$not: {error: {code: -32601}}
        otherwise: the server lists resources, so it must serve this method

  - id: read-suggested
    title: A template is served with the values that its completions suggest
    checks: resources.read
    implied-by: resources/read
    each: {uri: suggested-uris}
    steps:
      # This also brings out the contents of templates for the rules.
      - send: resources/read
        params: {uri: $uri}
        expect: *served
        otherwise: the server lists its template, so it must serve this method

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
    title: What fits a template but does not exist draws the error for a missing resource
    checks: resources.not-found-in-template
    implied-by: [resources/not-found, resources/not-found-legacy, errors/retired-codes]
    each: {missing: unlikely-instances}
    steps:
      # A template may make up contents for any value.
      - send: resources/read
        params: {uri: $missing.uri}
        expect:
          $$not:
            $$anyOf:
              - result: {contents: []}
              - error: {code: $missing.crash}
              - error:
                  code: {$$not: $missing.code}
                  message: {$$matches: "(?i)not found|no such|(not|n't) exist|unknown resource|ENOENT"}
        otherwise: a missing resource calls for error -32602, or -32002 before 2026-07-28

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
    each: {text: invalid-uris}
    needs: {alone: true}
    steps:
      - send: resources/read
        params: {uri: $text}
        expect:
          $$anyOf:
            - result: {$$exists: false}
            - result: {contents: []}
        otherwise: this is no URI, so it must be refused
