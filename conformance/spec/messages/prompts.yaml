methods:
  prompts/list:
    from: [client]
    params?: PageRequest
    result:
      $$is: Page
      prompts: list of Prompt
  prompts/get:
    from: [client]
    params:
      $$is: Retried
      name: string
      arguments?: map of string
    result:
      description?: string
      messages: list of PromptMessage
  notifications/prompts/list_changed:
    from: [server]

types:
  Prompt:
    $$is: Listed
    arguments?: list of PromptArgument
  PromptArgument:
    $$is: Named
    description?: string
    required?: boolean
  PromptMessage:
    role: Role
    content: Content
