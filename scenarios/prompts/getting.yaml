scenarios:
  - id: list
    title: A server that declares prompts lists them
    checks: prompts.list
    needs: {capabilities: {prompts: {}}}
    steps:
      - send: prompts/list
        expect: {result: {}}

  - id: get
    title: A server that lists prompts serves prompts/get
    checks: prompts.get
    each: {prompt: usable-prompt}
    steps:
      # Another error may come from the values that the suite made up.
      - send: prompts/get
        params: $prompt.params
        expect:
          answered: true
          $$not: {error: {code: -32601}}
        otherwise: the server lists prompts, so it must serve this method

  - id: arguments-optional
    title: A prompt that requires no argument is served without the arguments member
    checks: prompts.listed-usable
    each: {prompt: plain-prompts}
    steps:
      - send: prompts/get
        params: {name: $prompt.name}
        expect: {result: {}}

  - id: optional-means-optional
    title: A prompt is served without the arguments that it lists as optional
    checks: prompts.listed-usable
    implied-by: prompts/listed-usable
    each: {prompt: prompts-that-want-more}
    steps:
      - send: prompts/get
        params: $prompt.params
        expect: {result: {}}
        otherwise: it works only with arguments that are not marked as required
