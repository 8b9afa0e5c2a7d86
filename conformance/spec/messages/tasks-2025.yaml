# Tasks as the core protocol has them, in 2025-11-25 only.

methods 2025-11-25:
  tools/call:
    params:
      task?: TaskWish
    resultWith: {task: TaskCreated}
  sampling/createMessage:
    resultWith: {task: TaskCreated}
  elicitation/create:
    resultWith: {task: TaskCreated}
  tasks/get:
    from: [client, server]
    params: {taskId: string}
    result: Task
  tasks/result:
    from: [client, server]
    params: {taskId: string}
    result: object
  tasks/cancel:
    from: [client, server]
    params: {taskId: string}
    result: Task
  tasks/list:
    from: [client, server]
    params?: PageRequest
    result:
      $$is: Page
      tasks: list of Task
  notifications/tasks/status:
    from: [client, server]
    params: Task

types 2025-11-25:
  Task:
    taskId: string
    status: [working, input_required, completed, failed, cancelled]
    statusMessage?: string
    createdAt: Timestamp
    lastUpdatedAt: Timestamp
    ttl: number or null
    pollInterval?: number
  TaskCreated: {task: Task}
  TaskWish:
    ttl?: number

  Sampling:
    task?: TaskWish
  FormElicitation:
    task?: TaskWish
  UrlElicitation:
    task?: TaskWish
  Tool:
    execution?:
      taskSupport?: [forbidden, optional, required]
  ServerCapabilities:
    tasks?:
      list?: object
      cancel?: object
      requests?:
        tools?:
          call?: object
  ClientCapabilities:
    tasks?:
      list?: object
      cancel?: object
      requests?:
        sampling?:
          createMessage?: object
        elicitation?:
          create?: object
