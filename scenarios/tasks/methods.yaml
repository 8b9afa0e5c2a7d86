# The experimental tasks of 2025-11-25. The rules of conformance/rules/tasks.py judge the life of each task made here.

scenarios:
  - id: unknown-task
    title: tasks/get and tasks/result refuse an unknown task with -32602
    checks: tasks.unknown-task
    needs: &declared
      capabilities: {tasks: {requests: {tools: {call: {}}}}}
    each: {method: [tasks/get, tasks/result]}
    steps:
      - send: $method
        params: &unknown {taskId: 00000000-0000-4000-8000-000000000000}
        expect: &invalid
          error: {code: -32602}

  - id: cancel-unknown-task
    title: tasks/cancel refuses an unknown task with -32602
    checks: tasks.unknown-task
    needs: &cancels
      capabilities: {tasks: {cancel: {}}}
    implied-by: tasks/unknown-task
    steps:
      - {send: tasks/cancel, params: *unknown, expect: *invalid}

  - id: id-from-params
    title: The taskId param outweighs related-task metadata
    checks: tasks.id-from-params
    each: {task: completed-tasks, method: [tasks/get, tasks/result]}
    steps:
      - {send: $method, params: &known {taskId: $task.id}, assume: &served {result: {}}}
      - send: $method
        params: *known
        meta: {io.modelcontextprotocol/related-task: *unknown}
        expect: *served

  - id: result
    title: tasks/result gives the tool's result once the task has ended
    checks: tasks.result
    each: {task: completed-tasks}
    steps:
      - &make
        send: tools/call
        params: $task.params
        save: made
        assume:
          result: {task: {}}
      - {send: tasks/get, params: &made {taskId: $made.result.task.taskId}, assume: *served}
      - send: tasks/result
        params: *made
        expect:
          result: {content: {$$type: array}}
      - send: tasks/get
        params: *made
        expect:
          $$not: {result: {status: {$$anyOf: [working, input_required]}}}
        otherwise: the task has not ended, though tasks/result was answered

  - id: result-waits
    title: tasks/result is not answered while the task works
    checks: tasks.result
    needs: *cancels
    implied-by: tasks/result
    each: {task: lasting-calls}
    steps:
      - *make
      - {send: tasks/result, params: *made, start: outcome}
      - {send: $server.probe}
      - {wait: outcome, save: early, assume: {messages: {$$type: array}}}
      - {send: tasks/get, params: *made, save: state}
      - {send: tasks/cancel, params: *made}
      - check: $state
        assume:
          result: {status: working}
      - check: $early
        expect: {answered: false}
        otherwise: tasks/result was answered while the task was working

  - id: error-result
    title: tasks/result gives the error that the request ended in
    checks: tasks.result
    needs: {<<: *declared, server: &fixtures {fixtures: true}, tool: protocol_error_job}
    implied-by: tasks/result
    steps:
      - {<<: *make, params: {name: protocol_error_job, arguments: {}, task: {}}}
      - send: tasks/result
        params: *made
        expect:
          error: {}
      - {send: tasks/get, params: *made}

  - id: input-required
    title: A task is input_required while it waits for an answer, and not afterwards
    checks: tasks.input-required
    needs: {<<: *declared, server: *fixtures, tool: confirm_delete}
    implied-by: tasks/result
    steps:
      - {<<: *make, params: {name: confirm_delete, arguments: {filename: mcp-conformance.invalid}, task: {}}}
      - send: tasks/get
        params: *made
        until: &not-working
          $$not: {result: {status: working}}
        expect: *not-working
        otherwise: the task stays working while it waits for an answer
      - {send: tasks/result, params: *made}
      - send: tasks/get
        params: *made
        expect:
          $$not: {result: {status: input_required}}
        otherwise: the task is still input_required after its answer

  - id: cancel
    title: A running task is cancelled by the time tasks/cancel is answered
    checks: tasks.cancel
    needs: *cancels
    each: {task: lasting-calls}
    steps:
      - *make
      - send: tasks/cancel
        params: *made
        save: cancelled
        assume:
          $$not: *invalid # it may have ended meanwhile
      - check: $cancelled
        expect:
          result: {status: cancelled}
      - {send: tasks/get, params: *made}

  - id: cancel-ended
    title: Cancelling a task that has ended is refused with -32602
    checks: tasks.cancel-ended
    needs: *cancels
    implied-by: tasks/cancel
    each: {task: completed-tasks}
    steps:
      - {send: tasks/cancel, params: *known, expect: *invalid}

  - id: list
    title: A task that can be read is listed
    checks: tasks.list
    needs: &lists
      capabilities: {tasks: {list: {}}}
    each: {task: tasks}
    steps:
      - {send: tasks/list, save: page, expect: *served}
      - {send: tasks/get, params: *known, assume: *served}
      - check: $page.result
        expect:
          $$anyOf: [{tasks: {$$contains: *known}}, {nextCursor: {$$type: string}}]
        otherwise: tasks/list leaves out a task that tasks/get returns

  - id: invalid-cursor
    title: tasks/list refuses an unknown cursor with -32602
    checks: tasks.invalid-cursor
    needs: *lists
    steps:
      - {send: tasks/list, assume: *served}
      - {send: tasks/list, params: {cursor: not-a-cursor}, expect: *invalid}

  - id: list-needs-identity
    title: A stranger's tasks are not listed
    checks: tasks.list-needs-identity
    needs: *lists
    each: {task: anonymous-tasks}
    steps:
      - send: tasks/list
        via: second
        expect:
          $$not: {result: {tasks: {$$contains: *known}}}
        otherwise: it shows the task of another client
