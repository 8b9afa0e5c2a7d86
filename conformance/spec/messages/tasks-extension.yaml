# The extension io.modelcontextprotocol/tasks. Its methods say so, since the core schema does not have them.

methods 2026-07-28..:
  tasks/get:
    extension: &tasks io.modelcontextprotocol/tasks
    from: [client]
    params: {taskId: string}
    result: TaskDetails
  tasks/update:
    extension: *tasks
    from: [client]
    params: {taskId: string, inputResponses: map of InputResponse}
    result: TaskAcknowledged
  tasks/cancel:
    extension: *tasks
    from: [client]
    params: {taskId: string}
    result: TaskAcknowledged
  notifications/tasks:
    extension: *tasks
    from: [server]
    params: TaskDetails

resultTypes 2026-07-28..:
  task: Task

types 2026-07-28..:
  Task:
    taskId: string
    status: [working, input_required, completed, failed, cancelled]
    statusMessage?: string
    createdAt: Timestamp
    lastUpdatedAt: Timestamp
    ttlMs: {$$schema: {type: [integer, "null"], minimum: 0}}
    pollIntervalMs?: {$$schema: {type: integer, minimum: 0}}
  TaskDetails:
    $$is: Task
    $$branches:
      - {if: {status: [input_required]}, then: {inputRequests: map of InputRequest}}
      - {if: {status: [completed]}, then: {result: ToolOutcome}}
      - {if: {status: [failed]}, then: {error: Error}}
  TaskAcknowledged:
    $$schema: {not: {anyOf: [{required: [taskId]}, {required: [status]}, {required: [task]}]}}
    $$says: must be empty, with no task in it
  Interests:
    taskIds?: list of string
