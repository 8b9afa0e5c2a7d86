client-scenarios:
  - id: fetches-result
    title: A client that calls a tool as a task fetches its result
    checks: client.tasks.polling
    needs: {revisions: "2025-11-25"}
    mock:
      - on: tools/call
        when: {params: {task: {}}}
        result:
          content: $$omit
          task: &task
            {taskId: Task/1+é, status: working, createdAt: &time "2026-01-01T00:00:00Z", lastUpdatedAt: *time, ttl: null, pollInterval: 50}
      - on: initialize
        result: {capabilities: {tasks: {requests: {tools: {call: {}}}}}}
      - on: tools/list
        result:
          tools:
            - $$merge: [$mock.tool, {execution: {taskSupport: optional}}]
      - {on: tasks/get, result: *task}
      - {on: tasks/get, nth: {$$min: 2}, result: {status: completed}}
      - on: tasks/result
        result: {content: [$mock.text], _meta: {io.modelcontextprotocol/related-task: {taskId: Task/1+é}}}
    only-if: {requests: {tools/call: {$$contains: {params: {task: {}}}}}}
    if-not: the client calls no tool as a task
    expect: {requests: {tasks/result: {$$contains: {params: {taskId: Task/1+é}}}}}
    otherwise: tools/call created a task, and the client sent no tasks/result with its id

  - id: polls
    title: A client that declares the tasks extension polls a task until it ends
    checks: client.tasks.polling
    needs:
      revisions: stateless
      capabilities: {extensions: &extension {io.modelcontextprotocol/tasks: {}}}
    mock:
      - on: [tools/call, tasks/get]
        result:
          {taskId: Task/1+é, status: working, createdAt: *time, lastUpdatedAt: *time, ttlMs: null, pollIntervalMs: 50}
      - {on: tools/call, result: {resultType: task, content: $$omit}}
      - {on: tasks/get, result: {resultType: complete}}
      - on: tasks/get
        nth: {$$min: 2}
        result: {status: completed, result: {resultType: complete, content: [$mock.text]}}
      - on: server/discover
        result: {capabilities: {extensions: *extension}}
    expect:
      requests: {tasks/get: {$$size: {$$min: 2}, $$every: {params: {taskId: Task/1+é}}}}
    otherwise: tools/call created a task that was still working at first, and the client did not poll its id to the end
