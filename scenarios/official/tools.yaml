scenarios:
  - id: tools-list
    title: Each tool on the first page has a name, a description and an input schema
    steps:
      - send: tools/list
        expect:
          result:
            tools: {$$every: {name: &text {$$size: {$$min: 1}}, description: *text, inputSchema: {}}}

  - id: tools-call-simple-text
    title: A tool returns text
    needs: {tool: test_simple_text}
    steps:
      - send: tools/call
        params: {name: test_simple_text}
        expect:
          result: {content: {$$contains: {type: text, text: *text}}}
        otherwise: it must return a text item that is not empty

  - id: tools-call-image
    title: A tool returns an image
    needs: {tool: test_image_content}
    steps:
      - send: tools/call
        params: {name: test_image_content, arguments: {}}
        expect:
          result: {content: {$$contains: {type: image, data: *text, mimeType: *text}}}
        otherwise: it must return an image with data and a mimeType

  - id: tools-call-audio
    title: A tool returns WAV audio
    needs: {tool: test_audio_content}
    steps:
      - send: tools/call
        params: {name: test_audio_content, arguments: {}}
        expect:
          result: {content: {$$contains: {type: audio, data: *text, mimeType: audio/wav}}}
        otherwise: it must return audio with data and the mimeType audio/wav

  - id: tools-call-embedded-resource
    title: A tool returns an embedded resource
    needs: {tool: test_embedded_resource}
    steps:
      - send: tools/call
        params: {name: test_embedded_resource, arguments: {}}
        expect:
          result:
            content:
              $$contains:
                type: resource
                resource: {uri: *text, mimeType: *text, $$anyOf: [{text: *text}, {blob: *text}]}
        otherwise: it must return a resource with a uri, a mimeType, and text or a blob

  - id: tools-call-mixed-content
    title: A tool returns text, an image and a resource together
    needs: {tool: test_multiple_content_types}
    steps:
      - send: tools/call
        params: {name: test_multiple_content_types, arguments: {}}
        expect:
          result:
            content:
              $$allOf: [{$$contains: {type: text}}, {$$contains: {type: image}}, {$$contains: {type: resource}}]
        otherwise: it must return a text, an image and a resource item

  - id: tools-call-error
    title: A tool that fails says so in its result
    needs: {tool: test_error_handling}
    steps:
      - send: tools/call
        params: {name: test_error_handling, arguments: {}}
        expect:
          result: {isError: true, content: {$$first: {text: *text}}}

  # The rest have a session of their own, since a server may send these messages on its GET stream.
  - id: tools-call-with-progress
    title: A tool reports progress three times, never going back
    needs: {tool: test_tool_with_progress, connection: own}
    steps:
      - send: tools/call
        params: {name: test_tool_with_progress, arguments: {}}
        meta: {progressToken: progress-test-1}
        save: called
        expect:
          result: {}
          progress: {$$size: {$$min: 3}, $$every: {progressToken: progress-test-1}}
      - check: $called.progress.1.progress
        expect:
          $$min: $called.progress.0.progress
          $$max: $called.progress.2.progress

  - id: tools-call-with-logging
    title: A tool logs three messages
    needs: {revisions: handshake, tool: test_tool_with_logging, connection: own}
    steps:
      - send: logging/setLevel
        params: {level: debug}
        expect: {result: {}}
      - send: tools/call
        params: {name: test_tool_with_logging, arguments: {}}
        expect: {result: {}}
      - wait: connection
        expect:
          logs: {$$size: {$$min: 3}}

  - id: tools-call-sampling
    title: A tool asks the client for a sample
    needs: {revisions: handshake, tool: test_sampling, connection: own}
    steps:
      - send: tools/call
        params: {name: test_sampling, arguments: {prompt: Name a colour.}}
        expect:
          result: {content: *text}
          requests: {$$contains: {method: sampling/createMessage}}
        otherwise: it must send sampling/createMessage, and then return content
