client-scenarios:
  - id: change
    title: A change on a subscription does not disturb the client's other requests
    checks: client.caching.subscription-change
    mock:
      - on: subscriptions/listen  # as in the usual reply, the stream then stays open
        when: {params: {notifications: {toolsListChanged: true}}}
        before:
          - method: notifications/subscriptions/acknowledged
            params:
              _meta: &subscription {io.modelcontextprotocol/subscriptionId: $request.id}
              notifications: {toolsListChanged: true}
          - {method: notifications/tools/list_changed, params: {_meta: *subscription}}
      - on: server/discover
        result: {capabilities: {tools: {listChanged: true}}}
    only-if: {requests: {subscriptions/listen: {$$contains: {params: {notifications: {toolsListChanged: true}}}}}}
    if-not: the client does not subscribe to changes of the tools
    expect: {outcome: succeeded}
    otherwise: its subscription stayed open after notifications/tools/list_changed, and the client's task did not succeed
