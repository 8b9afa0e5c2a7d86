methods:
  sampling/createMessage ..2025-11-25:
    from: [server]
    params: Sampling
    result: Sampled

types:
  Sampling:
    messages: list of SamplingMessage
    maxTokens: number
    systemPrompt?: string
    temperature?: number
    stopSequences?: list of string
    includeContext?: [none, thisServer, allServers]
    metadata?: object
    modelPreferences?:
      hints?: list of ModelHint
      costPriority?: Fraction
      speedPriority?: Fraction
      intelligencePriority?: Fraction
    tools? 2025-11-25..: list of Tool
    toolChoice? 2025-11-25..:
      mode?: [auto, required, none]
  ModelHint:
    name?: string
  Sampled:
    $$is: SamplingMessage
    model: string
    stopReason?: string
  SamplingMessage:
    role: Role
    _meta? 2025-11-25..: object
    content ..2025-06-18: SamplingContent
    content 2025-11-25..:
      $$branches:
        - {if: array, then: list of SamplingContent}
        - {if: any, then: SamplingContent}
  SamplingContent:
    $$by: type
    $$cases:
      text: Text
      image: Media
      audio 2025-03-26..: Media
      tool_use 2025-11-25..:
        $$is: WithMeta
        id: string
        name: string
        input: object
      tool_result 2025-11-25..:
        $$is: ToolOutcome and WithMeta
        toolUseId: string
