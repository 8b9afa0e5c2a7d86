scenarios:
  - id: list
    title: A server that declares prompts lists them
    checks: prompts.list
    needs: {capabilities: {prompts: {}}}
    steps:
      - send: prompts/list
        expect: {result: {}}

  - id: unknown-prompt
    title: An unknown prompt is refused with -32602
    checks: prompts.unknown-prompt
    implied-by: [prompts/get, prompts/list]
    needs: {capabilities: {prompts: {}}}
    # Every JavaScript object has a `__proto__`, so a careless lookup finds one.
    each: {name: [mcp-conformance-no-such-prompt, __proto__]}
    steps:
      - send: prompts/get
        params: {name: $name, arguments: {}}
        expect:
          error: {code: -32602}
