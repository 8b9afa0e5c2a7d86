scenarios:
  - id: complete
    title: A server that declares completions serves completion/complete
    checks: completion.complete
    each: {completion: completions}
    steps:
      # A server may refuse to complete a particular argument, with another error.
      - send: completion/complete
        params: $completion.params
        expect:
          answered: true
          $$not: {error: {code: -32601}}
        otherwise: the server declares completions, so it must serve this method

  - id: no-placeholder
    title: A completion request gets a completion or an error, also where the server lists nothing to complete
    checks: completion.complete
    implied-by: [completion/complete, completion/result-shape]
    needs: {capabilities: {completions: {}}}
    steps:
      - send: completion/complete
        params:
          ref: {type: ref/prompt, name: mcp-conformance-no-such-prompt}
          argument: {name: topic, value: a}
        expect:
          $$anyOf: [{error: {}}, {result: {completion: {}}}]
        otherwise: the server declares completions, so a result must have the member `completion`

  - id: context
    title: A completion request may carry a context
    checks: completion.complete
    needs: {revisions: 2025-06-18..}
    each:
      completion: working-completion
      context: [{}, {arguments: {}}]
    steps:
      - send: completion/complete
        params: {$$merge: [$completion.params, {context: $context}]}
        expect: {result: {}}
        otherwise: the same request works without `context`

  - id: unsupported
    title: A server without completions refuses the method with -32601
    checks: completion.unsupported
    implied-by: errors/unknown-method
    needs: {capabilities: {completions: {$$exists: false}}}
    steps:
      - send: completion/complete
        params:
          ref: {type: ref/prompt, name: mcp-conformance-no-such-prompt}
          argument: {name: topic, value: a}
        save: reply
        assume: {error: {}} # serving it undeclared is a fault of the declaration
      - check: $reply.error
        expect: {code: -32601}
        otherwise: the server does not declare completions, which calls for error -32601

  - id: unknown-prompt
    title: Completion for an unknown prompt is refused with -32602
    checks: completion.unknown-prompt
    each: {completion: working-completion}
    steps:
      - send: completion/complete
        params:
          ref: {type: ref/prompt, name: mcp-conformance-no-such-prompt}
          argument: $completion.params.argument
        expect:
          error: {code: -32602}
        otherwise: the prompt is unknown, which calls for error -32602

  - id: malformed-gets-nothing
    title: A malformed completion request gets no suggestions
    checks: completion.validates-input
    needs: {alone: true}
    each:
      completion: working-completion
      flaw:
        - {label: an unknown type of reference, ref: {type: ref/no-such-type}, argument: {}}
        - {label: a value that is an object, ref: {}, argument: {value: {text: ""}}}
    steps:
      - send: completion/complete
        params:
          ref: {$$merge: [$completion.params.ref, $flaw.ref]}
          argument: {$$merge: [$completion.params.argument, $flaw.argument]}
        expect:
          $$not: {result: {completion: {values: {$$size: {$$min: 1}}}}}
        otherwise: the request is malformed, yet it got suggestions
