# A client need not retry, though one that declares a kind of input is advised to.
# The rules of this area judge each retry that it sends.
client-scenarios:
  - id: state-only
    title: A result with only a requestState is not taken for the final one
    checks: client.input-required.not-final
    mock: &only-state
      - on: tools/call
        nth: 1
        result: {resultType: input_required, requestState: " {\"step\":  1.0, \"é\": \"%41\"}\n", content: $$omit}
      - on: tools/call
        nth: 2
        result: {resultType: input_required, requestState: "", content: $$omit}
      - on: tools/list  # so that a retry needs an Mcp-Param header
        result:
          tools:
            - name: add_numbers
              description: $mock.tool.description
              inputSchema: {type: object, properties: {a: {type: integer, x-mcp-header: First}, b: {type: number}}}
    expect:
      $$anyOf:
        - requests: {tools/call: {$$size: {$$min: 3}}}
        - outcome: failed
    otherwise: the server asked twice for a retry, and the client reported success before the final result

  - id: state-echoed
    title: A retry has the requestState, even an empty one
    checks: client.input-required.state
    implied-by: [client/input-required/state]
    mock: *only-state
    only-if: {then: {$$contains: tools/call}}
    if-not: the client does not retry
    expect:
      requests:
        tools/call:
          $$every:
            $$anyOf:
              - $$equals: $seen.requests.tools/call.0  # the first call, which is no retry
              - params: {requestState: {$$exists: true}}
    otherwise: the second round's requestState was "", and the client retried tools/call without it or without the first

  - id: rounds
    title: The client answers all that it declares, over several rounds
    checks: client.input-required.inputs
    implied-by: [client/input-required/inputs]
    needs: &declares-forms
      capabilities:
        elicitation: {$$anyOf: [{$$equals: {}}, {form: {}}]}
    task: sep-2322-client-request-state
    mock: &two-rounds
      - on: tools/call
        nth: 1
        result:
          resultType: input_required
          content: $$omit
          requestState: Zmlyc3Q+/w==
          inputRequests:
            Confirm:
              method: elicitation/create
              params:
                message: Go on?
                requestedSchema: {type: object, properties: {confirmed: {type: boolean, default: true}}}
            confirm again:
              method: elicitation/create
              params:
                mode: form
                message: Sure?
                requestedSchema: {type: object, properties: {confirmed: {type: boolean, default: true}}}
      - on: tools/call
        nth: 2
        result:
          resultType: input_required
          content: $$omit
          inputRequests:
            last:
              method: elicitation/create
              params:
                message: Really?
                requestedSchema: {type: object, properties: {confirmed: {type: boolean, default: true}}}
    only-if: {then: {$$contains: tools/call}}
    if-not: the client does not retry
    expect:
      requests: {tools/call: {$$contains: {params: {inputResponses: {}}}}}
    otherwise: the client retried tools/call without inputResponses

  - id: other-inputs
    title: The client answers requests for roots and for sampling
    checks: client.input-required.inputs
    implied-by: [client/input-required/inputs]
    needs:
      capabilities: {$$anyOf: [{roots: {}}, {sampling: {}}]}
    task: request-metadata
    mock:
      - on: tools/call
        nth: 1
        result: {resultType: input_required, content: $$omit}
      - on: tools/call
        when: {capabilities: {roots: {}}}
        nth: 1
        result:
          inputRequests:
            where: {method: roots/list}
      - on: tools/call
        when: {capabilities: {sampling: {}}}
        nth: 1
        result:
          inputRequests:
            guess:
              method: sampling/createMessage
              params: {messages: [{role: user, content: {type: text, text: "What is 5 + 3?"}}], maxTokens: 10}
    only-if: {then: {$$contains: tools/call}}
    if-not: the client does not retry
    expect:
      requests: {tools/call: {$$contains: {params: {inputResponses: {}}}}}
    otherwise: the client retried tools/call without inputResponses

  - id: finishes
    title: A client that declares a kind of input retries until the result is final
    checks: client.input-required.finishes
    implied-by: [client/input-required/state-only]
    needs:
      capabilities: {$$anyOf: [{elicitation: {}}, {roots: {}}, {sampling: {}}]}
    mock: *only-state
    expect: {requests: {tools/call: {$$size: {$$min: 3}}}}
    otherwise: two results in a row were input_required with only a requestState, and the client did not retry after both

  - id: finishes-forms
    title: A client that declares forms answers them in each round
    checks: client.input-required.finishes
    implied-by: [client/input-required/inputs, client/input-required/rounds, client/input-required/finishes]
    needs: *declares-forms
    task: sep-2322-client-request-state
    mock: *two-rounds
    only-if: {then: {$$contains: tools/call}}
    if-not: the client answers no form, perhaps for lack of a user
    expect:
      requests: {tools/call: {$$contains: {params: {inputResponses: {last: {}}}}}}
    otherwise: two results in a row were input_required with forms, the second without a requestState, and the client did not answer both

  - id: bounded
    title: The client gives up on a server that asks for a retry for ever
    checks: client.basics.limits
    needs: {revisions: stateless}
    mock:
      - on: tools/call
        nth: {$$max: 150}
        result: {resultType: input_required, requestState: again, content: $$omit}
    wait: 4
    only-if: {then: {$$contains: tools/call}}
    if-not: the client does not retry
    expect: {requests: {tools/call: {$$size: {$$max: 150}}}}
    otherwise: each result was input_required, and the client was still retrying after 150 rounds

  - id: form-defaults
    title: A form that a retry accepts as it is has its defaults
    checks: client.requests.form-defaults
    implied-by: [client/requests/form-content, client/input-required/inputs]
    needs: {<<: *declares-forms, revisions: stateless}
    task: sep-2322-client-request-state
    mock: *two-rounds
    only-if: {requests: {tools/call: {$$contains: {params: {inputResponses: {Confirm: {action: accept}}}}}}}
    if-not: the client accepts no form
    expect:
      requests: {tools/call: {$$contains: {params: {inputResponses: {Confirm: {content: {confirmed: {$$exists: true}}}}}}}}
    otherwise: the form's field had a default, and the client accepted it without a value
