scenarios:
  - id: resources-list
    title: Each resource on the first page has a URI and a name
    steps:
      - send: resources/list
        expect:
          result: {resources: {$$every: {uri: &text {$$size: {$$min: 1}}, name: *text}}}

  - id: resources-read-text
    title: A resource is read as text
    steps:
      - send: resources/read
        params: {uri: "test://static-text"}
        expect:
          result: {contents: {$$first: {uri: *text, mimeType: *text, text: *text}}}

  - id: resources-read-binary
    title: A resource is read as a blob
    steps:
      - send: resources/read
        params: {uri: "test://static-binary"}
        expect:
          result: {contents: {$$first: {uri: *text, mimeType: *text, blob: *text}}}

  - id: resources-templates-read
    title: A template's variable reaches the resource
    steps:
      - send: resources/read
        params: {uri: "test://template/123/data"}
        expect:
          result: {contents: {$$first: {uri: *text, text: {$$contains: "123"}}}}

  - id: resources-subscribe
    title: A subscription to a resource is accepted
    needs: &subscribing {revisions: handshake, resource: "test://watched-resource", connection: own}
    steps:
      - &subscribe
        send: resources/subscribe
        params: &watched {uri: "test://watched-resource"}
        expect: {result: {}}

  - id: resources-unsubscribe
    title: A subscription to a resource can be ended
    needs: *subscribing
    steps:
      - *subscribe
      - send: resources/unsubscribe
        params: *watched
        expect: {result: {}}

  - id: sep-2164-resource-not-found
    title: A resource that does not exist draws an error
    needs: {revisions: stateless}
    steps:
      - send: resources/read
        params: {uri: "test://nonexistent-resource-for-conformance-testing"}
        reported-as: sep-2164-no-empty-contents
        save: read
        expect:
          result: {$$anyOf: [{$$exists: false}, {contents: *text}]}
      - check: $read
        reported-as: sep-2164-data-uri
        expect: {error: {}}
