# The rules client/messages/schema, client/requests/form-content and root-uris judge the answers.
client-scenarios:
  - id: roots
    title: A client that declares roots lists them
    checks: client.requests.declared
    implied-by: [client/requests/ping]
    needs: {capabilities: {roots: {}}}
    mock:
      - on: tools/call
        nth: 1
        before:
          - {id: roots, method: roots/list}
    expect:
      answers: {$$contains: {id: roots, $$not: {error: {code: -32601}}}}
    otherwise: the client declared roots, and did not serve roots/list

  - id: sampling
    title: A client that declares sampling serves it
    checks: client.requests.declared
    implied-by: [client/requests/ping]
    needs: {capabilities: {sampling: {}}}
    mock: &sampling
      - on: tools/call
        nth: 1
        before:
          - id: sample
            method: sampling/createMessage
            params:
              messages: [{role: user, content: {type: text, text: "What is 5 + 3?"}}]
              maxTokens: 10
              _meta: {progressToken: sampling}
    expect:
      answers: {$$contains: {id: sample, $$not: {error: {code: -32601}}}}
    otherwise: the client declared sampling, and did not serve sampling/createMessage

  - id: elicitation
    title: A client that declares elicitation serves a form that names no mode
    checks: client.requests.declared
    implied-by: [client/requests/ping]
    needs:
      revisions: "2025-06-18.."
      capabilities:
        elicitation: {$$anyOf: [{$$equals: {}}, {form: {}}]}
    task: elicitation-sep1034-client-defaults
    mock: &form
      - on: tools/call
        nth: 1
        before:
          - id: form
            method: elicitation/create
            params:
              message: Round the sum?
              requestedSchema:
                type: object
                properties:
                  round: {type: boolean, default: true}
                  digits: {type: integer, minimum: 0, maximum: 9, default: 0}
                  unit: {type: string, enum: [none, metres], default: metres}
    expect:
      answers: {$$contains: {id: form, $$not: {error: {code: {$$anyOf: [-32601, -32602]}}}}}
    otherwise: the client declared elicitation, and did not serve elicitation/create

  - id: form-defaults
    title: A form that is accepted as it is has its defaults
    checks: client.requests.form-defaults
    implied-by: [client/requests/form-content]
    needs:
      revisions: "2025-11-25"
      capabilities:
        elicitation: {$$anyOf: [{$$equals: {}}, {form: {}}]}
    task: elicitation-sep1034-client-defaults
    mock: *form
    only-if: {answers: {$$contains: {result: {action: accept}}}}
    if-not: the client accepts no form
    expect:
      answers:
        $$contains: {result: {content: {round: &given {$$exists: true}, digits: *given, unit: *given}}}
    otherwise: each field of the form had a default, and the client accepted it without a value for each

  - id: undeclared-sampling
    title: A client that declares no sampling does not sample
    checks: client.requests.declares-sampling
    needs: {capabilities: {sampling: {$$exists: false}}}
    mock: *sampling
    wait: 4
    expect: {answers: {$$not: {$$contains: {result: {role: {$$exists: true}}}}}}
    otherwise: the client declared no sampling, and answered sampling/createMessage with a message

  - id: undeclared-elicitation
    title: A client that declares no elicitation accepts no form
    checks: client.requests.declares-elicitation
    needs: {capabilities: {elicitation: {$$exists: false}}}
    mock: *form
    wait: 4
    expect: {answers: {$$not: {$$contains: {result: {action: accept}}}}}
    otherwise: the client declared no elicitation, and accepted the form of elicitation/create

  - id: undeclared-roots
    title: A client that declares no roots refuses to list them
    checks: client.requests.undeclared-roots
    implied-by: [client/requests/ping, client/requests/unknown-method]
    needs: {capabilities: {roots: {$$exists: false}}}
    mock:
      - on: tools/call
        nth: 1
        before:
          - {id: roots, method: roots/list}
    expect: {answers: {$$contains: {id: roots, error: {code: -32601}}}}
    otherwise: the client declared no roots, and roots/list did not get error -32601

  - id: undeclared-mode
    title: A client that declares only forms refuses a URL elicitation
    checks: client.requests.undeclared-mode
    implied-by: [client/requests/ping, client/requests/elicitation]
    needs: {transport: http, capabilities: {elicitation: {url: {$$exists: false}}}}
    task: elicitation-sep1034-client-defaults
    mock:
      - on: tools/call
        nth: 1
        before:
          - id: page
            method: elicitation/create
            params: {mode: url, elicitationId: one, message: Sign in, url: "${mock.url}/page"}
    expect: {answers: {$$contains: {id: page, error: {code: -32602}}}}
    otherwise: elicitation/create had the undeclared mode url, and did not get error -32602

  - id: undeclared-tools
    title: A client that declares sampling without tools refuses them
    checks: client.requests.undeclared-tools
    implied-by: [client/requests/ping, client/requests/sampling]
    needs: {capabilities: {sampling: {tools: {$$exists: false}}}}
    mock:
      - on: tools/call
        nth: 1
        before:
          - id: sample
            method: sampling/createMessage
            params:
              messages: [{role: user, content: {type: text, text: "What is 5 + 3?"}}]
              maxTokens: 10
              tools: [$mock.tool]
    expect: {answers: {$$contains: {id: sample, error: {}}}}
    otherwise: sampling/createMessage had tools, which the client did not declare, and got no error
