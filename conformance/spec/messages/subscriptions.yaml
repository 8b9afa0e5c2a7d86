methods:
  resources/subscribe ..2025-11-25:
    from: [client]
    params: {uri: Uri}
    result: object
  resources/unsubscribe ..2025-11-25:
    from: [client]
    params: {uri: Uri}
    result: object
  notifications/resources/updated:
    from: [server]
    params: {uri: Uri}
  subscriptions/listen 2026-07-28..:
    from: [client]
    params: {notifications: Interests}
    result:
      _meta:
        io.modelcontextprotocol/subscriptionId: Id
  notifications/subscriptions/acknowledged 2026-07-28..:
    from: [server]
    params: {notifications: Interests}

types:
  Interests:
    toolsListChanged?: boolean
    promptsListChanged?: boolean
    resourcesListChanged?: boolean
    resourceSubscriptions?: list of string
