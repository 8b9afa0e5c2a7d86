scenarios:
  - id: prompts-list
    title: Each prompt on the first page has a name and a description
    steps:
      - send: prompts/list
        expect:
          result: {prompts: {$$every: {name: &text {$$size: {$$min: 1}}, description: *text}}}

  - id: prompts-get-simple
    title: A prompt has messages
    steps:
      - send: prompts/get
        params: {name: test_simple_prompt}
        expect:
          result: {messages: {$$size: {$$min: 1}, $$every: {role: *text, content: *text}}}

  - id: prompts-get-with-args
    title: A prompt's messages hold its arguments
    steps:
      - send: prompts/get
        params: {name: test_prompt_with_arguments, arguments: {arg1: testValue1, arg2: testValue2}}
        expect:
          result:
            messages:
              $$allOf:
                - $$contains: {content: {$$contains: {$$contains: testValue1}}}
                - $$contains: {content: {$$contains: {$$contains: testValue2}}}
        otherwise: its messages must hold both values

  - id: prompts-get-embedded-resource
    title: A prompt embeds a resource
    steps:
      - send: prompts/get
        params: {name: test_prompt_with_embedded_resource, arguments: {resourceUri: "test://example-resource"}}
        expect:
          result:
            messages: {$$contains: {content: {$$anyOf: [{type: resource}, {resource: {$$exists: true}}]}}}
        otherwise: a message must embed a resource

  - id: prompts-get-with-image
    title: A prompt holds an image
    steps:
      - send: prompts/get
        params: {name: test_prompt_with_image}
        expect:
          result: {messages: {$$contains: {content: {type: image, data: *text, mimeType: *text}}}}
        otherwise: a message must hold an image with data and a mimeType

  - id: completion-complete
    title: A prompt's argument is completed with a list of values
    needs: {prompt: test_prompt_with_arguments}
    steps:
      - send: completion/complete
        params:
          ref: {type: ref/prompt, name: test_prompt_with_arguments}
          argument: {name: arg1, value: test}
        expect:
          result: {completion: {values: {$$type: array}}}
