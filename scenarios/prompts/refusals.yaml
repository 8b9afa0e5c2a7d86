scenarios:
  - id: unknown-prompt
    title: An unknown prompt is refused with -32602
    checks: prompts.unknown-prompt
    implied-by: [prompts/get, prompts/list]
    needs: {capabilities: {prompts: {}}}
    each:
      # A JavaScript object has the second, whatever was put in it.
      name: [mcp-conformance-no-such-prompt, __proto__]
    steps:
      - send: prompts/get
        params: {name: $name, arguments: {}}
        expect:
          error: {code: -32602}

  - id: missing-argument
    title: A prompt without a required argument is refused with -32602
    checks: prompts.missing-argument
    each: {prompt: incomplete-prompts}
    steps:
      - send: prompts/get
        params: $prompt.params
        expect:
          $$anyOf:
            - error: {code: -32602}
            - result: {resultType: input_required} # it may ask for what is missing
        otherwise: a required argument is missing, which calls for error -32602

  - id: mistyped-argument
    title: Prompt arguments that are no object of strings are refused
    checks: prompts.validates-arguments
    implied-by: prompts/missing-argument
    needs: {alone: true}
    each: {prompt: mistyped-prompts}
    steps:
      - send: prompts/get
        params: $prompt.params
        expect:
          $$not: {result: {}}
        otherwise: arguments are an object of strings, so it should be refused
