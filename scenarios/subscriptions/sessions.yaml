# The handshake era. These also bring out the traffic that conformance/rules/changes.py judges.
scenarios:
  - id: subscribe
    title: A resource can be subscribed to and unsubscribed from
    checks: subscriptions.subscribe
    needs: {capabilities: {resources: {subscribe: true}}, alone: true, connection: shared}
    each: {uri: watched-resources}
    steps:
      # A server may refuse this one resource, but not the method.
      - send: resources/subscribe
        params: {uri: $uri}
        expect:
          error: {$$not: {code: {$$anyOf: [-32601, -32603]}}}
        otherwise: the server declares resources.subscribe
        save: subscribed
      - check: $subscribed
        assume: {result: {}}
      - send: resources/unsubscribe
        params: {uri: $uri}
        expect: {result: {}}

  - id: session-list-changed
    title: A change to a list is announced to the session
    checks: subscriptions.list-changed
    needs: {revisions: handshake, alone: exclusive, connection: shared}
    each: {trigger: triggers}
    steps:
      - send: tools/call
        params: $trigger.params
        assume:
          result: {isError: {$$not: true}}
      - wait: connection
        expect:
          notifications: {$$contains: {method: $trigger.method}}
        otherwise: the change was not announced

  - id: session-updated
    title: A change to a subscribed resource is announced to the session
    checks: subscriptions.updated
    needs:
      revisions: handshake
      capabilities: {resources: {subscribe: true}}
      tool: test_trigger_resource_change
      resource: test://watched-resource
      alone: exclusive
      connection: shared
    each: {uri: changing-resources}
    steps:
      - send: resources/subscribe
        params: &watched {uri: $uri}
        assume: {result: {}}
      - send: tools/call
        params: &trigger {name: test_trigger_resource_change, arguments: {}}
        assume: {result: {}}
      - wait: connection
        expect:
          notifications: {$$contains: {method: notifications/resources/updated, params: *watched}}
        otherwise: the update was not announced
      # No update may follow this change.
      - {send: resources/unsubscribe, params: *watched}
      - {send: tools/call, params: *trigger}
      - send: $server.probe
