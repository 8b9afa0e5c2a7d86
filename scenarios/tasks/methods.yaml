# The experimental tasks of 2025-11-25. The rules of conformance/rules/server/tasks*.py judge each task made here.
scenarios:
  - id: unknown-task
    title: tasks/get and tasks/result refuse an unknown task with -32602
    checks: tasks.unknown-task
    needs: {capabilities: {tasks: {requests: {tools: {call: {}}}}}}
    each: {method: [tasks/get, tasks/result]}
    steps:
      - {send: $method, params: {taskId: 00000000-0000-4000-8000-000000000000}, expect: {error: {code: -32602}}}

  - id: cancel-unknown-task
    title: tasks/cancel refuses an unknown task with -32602
    checks: tasks.unknown-task
    needs: {capabilities: {tasks: {cancel: {}}}}
    implied-by: tasks/unknown-task
    steps:
      - {send: tasks/cancel, params: {taskId: 00000000-0000-4000-8000-000000000000}, expect: {error: {code: -32602}}}

  - id: result
    title: tasks/result gives the tool's result once the task has ended
    checks: tasks.result
    each: {task: completed-tasks}
    steps:
      - {send: tasks/result, params: {taskId: $task.id}, save: outcome}
      - {send: tasks/get, params: {taskId: $task.id}, assume: {result: {}}} # it has not expired
      - check: $outcome
        expect: {result: {content: {$$type: array}}}
        otherwise: tasks/result does not give the result of the tool

  - id: id-from-params
    title: The taskId param outweighs related-task metadata
    checks: tasks.id-from-params
    each: {task: completed-tasks, method: [tasks/get, tasks/result]}
    steps:
      - {send: $method, params: {taskId: $task.id}, assume: {result: {}}}
      - send: $method
        params: {taskId: $task.id}
        meta: {io.modelcontextprotocol/related-task: {taskId: 00000000-0000-4000-8000-000000000000}}
        expect: {result: {}}
        otherwise: it is served unless related-task in _meta names another task

  - id: result-waits
    title: tasks/result is not answered while the task works
    checks: tasks.result
    implied-by: tasks/result
    each: {call: task-calls}
    steps:
      - {send: tools/call, params: $call.params, answers: $call.answers, save: made}
      - {send: tasks/result, params: {taskId: $made.result.task.taskId}, start: outcome}
      - {send: $server.probe}
      # Saves what has come so far. The pattern always matches, so the step does not wait for the response.
      - {wait: outcome, assume: {messages: {$$type: array}}, save: so_far}
      - {send: tasks/get, params: {taskId: $made.result.task.taskId}, save: state}
      - {send: tasks/cancel, params: {taskId: $made.result.task.taskId}}
      - {check: $state, assume: {result: {status: working}}, otherwise: the task ended too soon}
      - {check: $so_far, expect: {answered: false}, otherwise: tasks/result was answered while the task was working}

  - id: error-result
    title: tasks/result gives the error that the request ended in
    checks: tasks.result
    needs: {capabilities: {tasks: {requests: {tools: {call: {}}}}}, server: {fixtures: true}, tool: protocol_error_job}
    implied-by: tasks/result
    steps:
      - {send: tools/call, params: {name: protocol_error_job, arguments: {}, task: {}}, save: made}
      - {send: tasks/result, params: {taskId: $made.result.task.taskId}, expect: {error: {}}}
      - {send: tasks/get, params: {taskId: $made.result.task.taskId}}

  - id: input-required
    title: A task is input_required while it waits for an answer, and not afterwards
    checks: tasks.input-required
    needs: {capabilities: {tasks: {requests: {tools: {call: {}}}}}, server: {fixtures: true}, tool: confirm_delete}
    implied-by: tasks/result
    steps:
      - send: tools/call
        params: {name: confirm_delete, arguments: {filename: mcp-conformance.invalid}, task: {}}
        save: made
      - send: tasks/get
        params: {taskId: $made.result.task.taskId}
        until: {result: {status: {$$not: working}}}
        expect: {$$not: {result: {status: working}}}
        otherwise: the task stays working while it waits for an answer
      - {send: tasks/result, params: {taskId: $made.result.task.taskId}} # the question comes, and is answered
      - send: tasks/get
        params: {taskId: $made.result.task.taskId}
        expect: {$$not: {result: {status: input_required}}}
        otherwise: the task is still input_required after its answer

  - id: cancel
    title: A running task is cancelled by the time tasks/cancel is answered
    checks: tasks.cancel
    needs: {capabilities: {tasks: {cancel: {}}}}
    each: {call: task-calls}
    steps:
      - {send: tools/call, params: $call.params, answers: $call.answers, save: made}
      - send: tasks/cancel
        params: {taskId: $made.result.task.taskId}
        assume: {$$not: {error: {code: -32602}}} # it may have ended meanwhile
        save: reply
      - {check: $reply, expect: {result: {status: cancelled}}, otherwise: tasks/cancel gives no cancelled task}
      - {send: tasks/get, params: {taskId: $made.result.task.taskId}}

  - id: cancel-ended
    title: Cancelling a task that has ended is refused with -32602
    checks: tasks.cancel-ended
    needs: {capabilities: {tasks: {cancel: {}}}}
    implied-by: tasks/cancel
    each: {task: completed-tasks}
    steps:
      - {send: tasks/cancel, params: {taskId: $task.id}, expect: {error: {code: -32602}}}

  - id: list
    title: A task that can be read is listed
    checks: tasks.list
    needs: {capabilities: {tasks: {list: {}}}}
    each: {task: tasks}
    steps:
      - {list: tasks/list, expect: {result: {}}, save: listing}
      - {check: $listing.result, assume: {nextCursor: {$$not: {$$type: string}}}} # the last page was reached
      - {send: tasks/get, params: {taskId: $task.id}, assume: {result: {}}}
      - check: $listing.pages
        expect: {$$contains: {tasks: {$$contains: {taskId: $task.id}}}}
        otherwise: tasks/list leaves out a task that tasks/get returns

  - id: invalid-cursor
    title: tasks/list refuses an unknown cursor with -32602
    checks: tasks.invalid-cursor
    needs: {capabilities: {tasks: {list: {}}}}
    steps:
      - {send: tasks/list, assume: {result: {}}}
      - {send: tasks/list, params: {cursor: not-a-cursor}, expect: {error: {code: -32602}}}

  - id: list-needs-identity
    title: Another client's tasks are not listed
    checks: tasks.list-needs-identity
    needs: {capabilities: {tasks: {list: {}}}, server: {credentials: false}}
    each: {task: tasks}
    steps:
      - list: tasks/list
        via: second
        expect: {$$not: {pages: {$$contains: {tasks: {$$contains: {taskId: $task.id}}}}}}
        otherwise: it shows the task of another client
