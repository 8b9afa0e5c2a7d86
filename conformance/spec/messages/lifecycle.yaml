# The handshake, discovery and capabilities.

methods:
  initialize ..2025-11-25:
    from: [client]
    params:
      protocolVersion: string
      capabilities: ClientCapabilities
      clientInfo: Implementation
    result:
      protocolVersion: string
      capabilities: ServerCapabilities
      serverInfo: Implementation
      instructions?: string
  notifications/initialized ..2025-11-25:
    from: [client]
  server/discover 2026-07-28..:
    from: [client]
    result:
      $$is: Cached
      supportedVersions: list of string
      capabilities: ServerCapabilities
      instructions?: string

errors:
  -32021 2026-07-28..:
    data:
      requiredCapabilities: ClientCapabilities
  -32022 2026-07-28..:
    data:
      supported: list of string
      requested: string

types:
  Implementation:
    $$is: Named and WithIcons
    version: string
    description? 2025-11-25..: string
    websiteUrl? 2025-11-25..: Uri
  ClientCapabilities:
    experimental?: map of object
    extensions? 2026-07-28..: map of object
    roots?:
      listChanged? ..2025-11-25: boolean
    sampling?:
      context? 2025-11-25..: object
      tools? 2025-11-25..: object
    elicitation? 2025-06-18..:
      form? 2025-11-25..: object
      url? 2025-11-25..: object
  ServerCapabilities:
    experimental?: map of object
    extensions? 2026-07-28..: map of object
    logging?: object
    completions? 2025-03-26..: object
    tools?:
      listChanged?: boolean
    prompts?:
      listChanged?: boolean
    resources?:
      listChanged?: boolean
      subscribe?: boolean
