# Rules judge what each of these subscriptions carries.
scenarios:
  - id: listen
    title: subscriptions/listen is acknowledged
    checks: subscriptions.listen
    implied-by: subscriptions/acknowledged-first
    each: {filter: subscription-filters}
    steps:
      - send: subscriptions/listen
        params: {notifications: $filter.every_kind}
        start: listen
        expect: &acknowledged
          notifications: {$$contains: {method: notifications/subscriptions/acknowledged}}
        otherwise: it was not acknowledged
      - send: $server.probe

  - id: concurrent
    title: Several subscriptions can be open beside other requests
    checks: subscriptions.concurrent
    needs: {alone: true}
    implied-by: [subscriptions/listen, subscriptions/acknowledged-first, subscriptions/subscription-id]
    each: {filter: subscription-filters}
    steps:
      - send: subscriptions/listen
        envelope: {id: "écoute ✓"}
        params: {notifications: $filter.every_kind}
        start: text
        assume: *acknowledged
      - send: subscriptions/listen
        envelope: {id: "0071"}
        params: {notifications: $filter.one_kind}
        meta: {logLevel: debug}  # which must cause no log
        start: digits
        expect: *acknowledged
        otherwise: a second subscription was not acknowledged
      - send: subscriptions/listen
        envelope: {id: 0}
        params:
          notifications: {$$merge: [{toolsListChanged: false, promptsListChanged: false}, $filter.one_kind]}
        start: zero
        expect: *acknowledged
        otherwise: a third subscription, with the id 0, was not acknowledged
      # A server may well end this one at once.
      - send: subscriptions/listen
        params: {notifications: {}}
        start: empty
        expect:
          $$anyOf: [*acknowledged, {answered: true}]
        otherwise: a subscription with an empty filter was neither acknowledged nor answered
      # Its logs and progress must stay off the subscriptions.
      - send: $filter.other_request.method
        params: $filter.other_request.params
        meta: {logLevel: debug, progressToken: beside-subscriptions}
        expect: {answered: true}

  - id: metadata-checked
    title: No subscription is opened for a request whose version or capabilities are wrong or missing
    checks: [statelessness.meta-required, handshake.unsupported-version]
    implied-by:
      - handshake/unsupported-version
      - statelessness/capabilities-required
    each:
      filter: subscription-filters
      meta: [{protocolVersion: 2099-01-01}, {clientCapabilities: $$omit}]
    steps:
      - send: subscriptions/listen
        params: {notifications: $filter.one_kind}
        meta: $meta
        start: listen
        assume: {$$anyOf: [{ended: true}, {messages: {$$size: {$$min: 1}}}]}
        save: reply
      - check: $reply
        expect: {notifications: []}
        otherwise: subscriptions/listen was served, where it must be refused

  - id: version-header-checked
    title: No subscription is opened for a request whose version header is wrong or missing
    checks: [headers.version-required, headers.version-matches]
    implied-by: [headers/version-required, headers/version-matches, headers/listen-validated]
    each:
      filter: subscription-filters
      headers: [{MCP-Protocol-Version: $$omit}, {MCP-Protocol-Version: 2025-11-25}]
    steps:
      - send: subscriptions/listen
        params: {notifications: $filter.one_kind}
        headers: $headers
        start: listen
        assume: {$$anyOf: [{ended: true}, {messages: {$$size: {$$min: 1}}}]}
        save: reply
      - check: $reply
        expect: {notifications: []}
        otherwise: subscriptions/listen was served, where it must be refused

  - id: nothing-to-deliver
    title: A subscription that can deliver nothing is not held open
    checks: subscriptions.empty-filter
    needs:
      capabilities:
        tools: {$$not: {listChanged: true}}
        prompts: {$$not: {listChanged: true}}
        resources: {$$not: {listChanged: true}}
    steps:
      - send: subscriptions/listen
        params:
          notifications: {toolsListChanged: true, promptsListChanged: true, resourcesListChanged: true}
        start: listen
        expect:
          $$anyOf:
            - ended: true
            - answered: true
            - notifications: {$$contains: {params: {notifications: {$$contains: true}}}}
        otherwise: the server agreed to send nothing, and held the stream open

  - id: updated
    title: A change to a resource reaches the subscription that names it
    checks: subscriptions.updated
    needs:
      revisions: stateless
      capabilities: {resources: {subscribe: true}}
      tool: test_trigger_resource_change
      resource: test://watched-resource
      alone: exclusive
    implied-by: [subscriptions/subscription-id, subscriptions/only-when-listening]
    steps:
      - send: subscriptions/listen
        params: {notifications: {resourceSubscriptions: ["test://static-text"]}}
        start: elsewhere
        assume: *acknowledged
      - send: subscriptions/listen
        params: {notifications: {resourceSubscriptions: ["test://static-binary", "test://watched-resource"]}}
        start: watching
        assume: *acknowledged
      - send: tools/call
        params: {name: test_trigger_resource_change, arguments: {}}
        assume: {result: {}}
      - wait: watching
        expect:
          notifications:
            $$contains: {method: notifications/resources/updated, params: {uri: "test://watched-resource"}}
        otherwise: the update did not reach it
      - send: $server.probe
