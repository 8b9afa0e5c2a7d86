# What a server does when a client cannot or will not give what it asks for.
scenarios:
  - id: no-capabilities
    title: A client that declares no capabilities is served, and asked for nothing
    checks: client-features.declared-capability
    implied-by: client-features/declared-capability
    each: {request: probe-and-asking-requests}
    steps:
      - send: $request.method
        params: $request.params
        via: bare
        expect: {answered: true}

  - id: other-client
    title: A client with the other mode of elicitation, or with tools in sampling, gets an answer
    checks: client-features.elicitation-mode
    implied-by: client-features/elicitation-mode
    needs: {revisions: handshake}
    each: {request: requests-for-other-clients}
    steps:
      # A second elicitation, whose id must differ from that of the first.
      - send: $request.method
        params: $request.params
        assume: {answered: true}
      - send: $request.method
        params: $request.params
        via: $request.other_client
        expect: {answered: true}

  - id: other-mode-only
    title: A client with one mode of elicitation, or with context in sampling, gets an answer
    checks: client-features.elicitation-mode
    implied-by: client-features/elicitation-mode
    needs: {revisions: stateless}
    each: {request: unusual-clients}
    steps:
      - send: $request.method
        params: $request.params
        meta: {clientCapabilities: $request.capabilities}
        expect: {answered: true}

  - id: sampling-with-tools
    title: A client that lets sampling use tools gets an answer in every round
    checks: jsonrpc.response-required
    needs: {revisions: stateless}
    each: {request: tool-samplers}
    steps:
      - send: $request.method
        params: $request.params
        meta: {clientCapabilities: $request.capabilities}
        answers: $request.answers
        expect: {answered: true}

  - id: elicitation-refused
    title: A request ends in an orderly way when its elicitation is declined or cancelled
    checks: client-features.elicitation-refusal
    needs: {revisions: handshake}  # input-required/refusal-handled has the stateless era
    each:
      request: eliciting-requests
      refusal: [{action: decline}, {action: cancel}]
    steps:
      - send: $request.method
        params: $request.params
        answers: $refusal
        expect:
          answered: true
          # SDKs also give this code to an error that a handler raises on purpose, so the text must show a crash.
          $$not:
            error:
              code: -32603
              message: {$$matches: '(?i)^internal (server )?error\W*$|undefined|NoneType|KeyError|(null|nil) ?pointer'}
        otherwise: the request crashed or was never answered

  - id: client-error
    title: A request is answered when the client refuses its question with an error
    checks: jsonrpc.response-required
    implied-by: client-features/elicitation-refused
    needs: {revisions: handshake}
    each: {request: asking-requests}
    steps:
      - send: $request.method
        params: $request.params
        answers: {error: {code: -1, message: The user said no.}}
        expect: {answered: true}
        otherwise: the client answered its question with an error

  - id: form-data-validated
    title: Form data that breaks the requested schema does not lead to a successful result
    checks: client-features.elicitation-validates
    each: {request: mistyped-forms}
    steps:
      - send: $request.method
        params: $request.params
        answers: $request.answers
        expect:
          $$not:
            result:
              isError: {$$not: true}
              content:
                $$contains:
                  text:
                    $$contains: $request.marker
                    $$not:
                      $$matches: '(?i)valid|error|must|expect|unknown|unsupported|allowed|choose|between|\b(not|too)\b'
        otherwise: the value was taken and used

  - id: form-data-noticed
    title: Form data that breaks the requested schema is not treated like valid data
    checks: client-features.elicitation-validates
    implied-by: client-features/form-data-validated
    each: {request: quietly-invalid-forms}
    steps:
      - send: $request.method
        params: $request.params
        answers: {action: decline}
        assume: &unlike-valid
          $$not: {result: {content: {$$equals: $request.valid_content}}}
        otherwise: the tool ends the same way whatever the answer
      - send: $request.method
        params: $request.params
        answers: $request.answers
        expect: *unlike-valid
        otherwise: it is the same result as for valid data

  - id: no-roots
    title: A request is answered when the client has no roots
    checks: client-features.roots-unavailable
    each: {request: roots-requests}
    steps:
      - send: $request.method
        params: $request.params
        answers: {roots: []}
        expect:
          answered: true
          $$not: {error: {code: -32603}}
        otherwise: an empty list of roots led to an internal error or to no answer
