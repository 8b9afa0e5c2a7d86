# Ping, cancellation, progress, logging and completion.

methods:
  ping ..2025-11-25:
    from: [client, server]
    result: object
  notifications/cancelled:
    from: [client, server]
    params ..2025-06-18: Cancellation
    params 2026-07-28..: Cancellation
    params 2025-11-25:
      # The id is optional only for tasks, and those may not be cancelled this way.
      $$prose: {requestId: any}
      requestId?: Id
      reason?: string
  notifications/progress:
    from ..2025-11-25: [client, server]
    from 2026-07-28..: [server]
    params:
      progressToken: Id
      progress: number
      total?: number
      message? 2025-03-26..: string
  logging/setLevel ..2025-11-25:
    from: [client]
    params:
      level: LogLevel
    result: object
  notifications/message:
    from: [server]
    params:
      level: LogLevel
      logger?: string
      data: any
  completion/complete:
    from: [client]
    params:
      ref:
        $$by: type
        $$cases:
          ref/prompt: Named
          ref/resource: {uri: UriTemplate}
      argument: {name: string, value: string}
      context? 2025-06-18..:
        arguments?: map of string
    result:
      completion:
        values:
          $$is: list of string
          $$prose ..2025-11-25: {$$schema: {maxItems: 100}}
          $$schema 2026-07-28..: {maxItems: 100}
        total?: number
        hasMore?: boolean

types:
  Cancellation:
    requestId: Id
    reason?: string
  LogLevel: [debug, info, notice, warning, error, critical, alert, emergency]
