# The extension io.modelcontextprotocol/tasks. The rules of conformance/rules/server/tasks.py judge each task made here.
# Only the requests that have `meta` with the extension, such as `$task.meta`, declare it.
scenarios:
  - id: tasks-required
    title: Without the extension, a call is served directly or refused with -32021
    checks: extensions.tasks-required
    each: {task: tasks}
    steps:
      - {check: $task.status, assume: {$$not: failed}} # or else the direct call may rightly end in the same error
      # Neither an earlier declaration, another extension nor the ways of 2025-11-25 opt in.
      - send: tools/call
        params: {$$merge: [$task.params, {task: {}}]}
        meta:
          clientCapabilities: {$$merge: [$server.client_capabilities, {tasks: {}, extensions: {com.example/other: {}}}]}
        expect:
          $$anyOf:
            - result: {}
            - error: {code: -32021, data: {requiredCapabilities: {extensions: {io.modelcontextprotocol/tasks: {}}}}}
        otherwise: it needs a result, or -32021 with the extension under data.requiredCapabilities

  - id: tasks-methods-negotiated
    title: The task methods are refused with -32021 to a client without the extension
    checks: extensions.tasks-methods-negotiated
    each:
      task: tasks
      request:
        - {label: tasks/get, params: {}}
        - {label: tasks/update, params: {inputResponses: {}}}
        - {label: tasks/cancel, params: {}}
    steps:
      - send: $request.label
        params: {$$merge: [$request.params, {taskId: $task.id}]}
        meta: {clientCapabilities: {tasks: {}, extensions: {com.example/other: {}}}}
        expect: {error: {code: -32021}}

  - id: tasks-listen-negotiated
    title: Listening to a task is refused with -32021 to a client without the extension
    checks: extensions.tasks-methods-negotiated
    implied-by: extensions/tasks-methods-negotiated
    each: {task: tasks}
    steps:
      - send: subscriptions/listen
        params: {notifications: {taskIds: [$task.id]}}
        start: stream
        assume: {messages: {$$size: {$$min: 1}}}
        save: opened
      - check: $opened
        expect: {error: {code: {$$anyOf: [-32021, -32601]}}} # the second from a server that has no subscriptions
        otherwise: subscriptions/listen with taskIds needs the extension

  - id: tasks-unknown-read
    title: tasks/get refuses an unknown task with -32602
    checks: extensions.tasks-unknown-read
    needs: {capabilities: &extension {extensions: {io.modelcontextprotocol/tasks: {}}}}
    steps:
      - send: tasks/get
        params: {taskId: 00000000-0000-4000-8000-000000000000}
        meta: {clientCapabilities: *extension}
        expect: {error: {code: -32602}}

  - id: tasks-unknown-change
    title: tasks/update and tasks/cancel refuse an unknown task with -32602
    checks: extensions.tasks-unknown-change
    needs: {capabilities: *extension}
    implied-by: extensions/tasks-unknown-read
    each:
      request:
        - {label: tasks/update, params: {taskId: 00000000-0000-4000-8000-000000000000, inputResponses: {}}}
        - {label: tasks/cancel, params: {taskId: 00000000-0000-4000-8000-000000000000}}
    steps:
      - send: $request.label
        params: $request.params
        meta: {clientCapabilities: *extension}
        expect: {error: {code: -32602}}

  - id: tasks-headers
    title: Routing headers that differ from a task request's body are refused with -32020
    checks: extensions.tasks-headers
    implied-by: [headers/method-matches, headers/mismatch-error]
    each:
      task: tasks
      request:
        - {label: tasks/get, params: {}, headers: {Mcp-Name: another-task}}
        - {label: tasks/get, params: {}, headers: {Mcp-Method: tasks/cancel}}
        - {label: tasks/update, params: {inputResponses: {}}, headers: {Mcp-Name: another-task}}
        - {label: tasks/cancel, params: {}, headers: {Mcp-Name: another-task}}
    steps:
      - send: $request.label
        params: {$$merge: [$request.params, {taskId: $task.id}]}
        meta: $task.meta
        headers: $request.headers
        # An intermediary need not send a JSON-RPC error.
        expect: {$$anyOf: [{error: {code: -32020}}, {answered: false, status: {$$min: 400, $$max: 499}}]}
        otherwise: Mcp-Name or Mcp-Method differs from the body, which calls for error -32020

  - id: tasks-cancel
    title: Cancelling a running task is acknowledged
    checks: extensions.tasks-cancel
    each: {call: task-calls}
    steps:
      - {send: tools/call, params: $call.params, meta: $call.meta, answers: $call.answers, save: made}
      - {send: tasks/get, params: {taskId: $made.result.taskId}, meta: $call.meta, assume: {result: {}}}
      - {send: tasks/cancel, params: {taskId: $made.result.taskId}, meta: $call.meta, expect: {result: {}}}
      # It need not have stopped. Reading it shows the rules what became of it.
      - {send: tasks/get, params: {taskId: $made.result.taskId}, meta: $call.meta}

  - id: tasks-cancel-ended
    title: Cancelling a task that has ended is acknowledged
    checks: extensions.tasks-cancel
    implied-by: extensions/tasks-cancel
    each: {task: completed-tasks}
    steps:
      # A new one, since the server may delete a task that is cancelled.
      - {send: tools/call, params: $task.params, meta: $task.meta, answers: $task.answers, save: made}
      - send: tasks/get
        params: {taskId: $made.result.taskId}
        meta: $task.meta
        until: {result: {status: {$$not: working}}}
        assume: {result: {}}
      - {send: tasks/cancel, params: {taskId: $made.result.taskId}, meta: $task.meta, expect: {result: {}}}
      - {send: tasks/get, params: {taskId: $made.result.taskId}, meta: $task.meta}

  - id: tasks-outcome
    title: A tool error completes a task, and a JSON-RPC error fails it
    checks: extensions.tasks-outcome
    needs: {capabilities: *extension, server: {fixtures: true}, tool: [failing_job, protocol_error_job]}
    implied-by: extensions/tasks-shapes
    each:
      job:
        - {label: failing_job, ends: completed}
        - {label: protocol_error_job, ends: failed}
    steps:
      - {send: tools/call, params: {name: $job.label, arguments: {}}, meta: {clientCapabilities: *extension}, save: made}
      - send: tasks/get
        params: {taskId: $made.result.taskId}
        meta: {clientCapabilities: *extension}
        until: {result: {status: {$$not: working}}}
        assume: {result: {}}
        save: state
      - check: $state.result
        expect: {status: $job.ends, $$anyOf: [{status: failed}, {result: {isError: true}}]}
        otherwise: the status does not follow from how the call ended

  - id: tasks-input-first
    title: A call that asks before it makes a task passes the answer on to the task
    checks: extensions.tasks-input-first
    needs: {capabilities: *extension, server: {fixtures: true}, tool: test_tool_with_task}
    implied-by: [extensions/tasks-shapes, extensions/tasks-outcome]
    steps:
      - send: tools/call
        params: {name: test_tool_with_task, arguments: {}}
        meta: {clientCapabilities: {$$merge: [$server.client_capabilities, *extension]}}
        answers: {content: {name: Alice}}
        save: made
      - send: tasks/get
        params: {taskId: $made.result.taskId}
        meta: {clientCapabilities: *extension}
        until: {result: {status: {$$not: working}}}
        assume: {result: {}}
        save: state
      - check: $state.result
        expect: {status: completed, result: {content: {$$contains: {text: {$$contains: Alice}}}}}
        otherwise: the task of test_tool_with_task did not complete with the name that was given before it began

  - id: tasks-notifications
    title: A stream that listens to a task carries only that task's states
    checks: extensions.tasks-notifications
    each: {call: task-calls}
    steps:
      - {send: tools/call, params: $call.params, meta: $call.meta, answers: $call.answers, save: made}
      - send: subscriptions/listen
        params: {notifications: {taskIds: [$made.result.taskId]}}
        meta: $call.meta
        start: stream
        assume: {messages: {$$size: {$$min: 1}}}
        save: opened
      - {send: tasks/cancel, params: {taskId: $made.result.taskId}, meta: $call.meta}
      - {send: tasks/get, params: {taskId: $made.result.taskId}, meta: $call.meta}
      - check: $opened.notifications
        assume: {$$contains: {params: {notifications: {taskIds: {$$size: {$$min: 1}}}}}}
        otherwise: the server acknowledged no taskIds, so it sends no task notifications
      - {wait: stream, assume: {notifications: {$$size: {$$min: 2}}}, otherwise: the stream had no news of the task}
      - wait: stream
        expect:
          notifications:
            $$every:
              $$anyOf:
                - {method: notifications/tasks, params: {taskId: $made.result.taskId}}
                - method: {$$not: {$$anyOf: [notifications/tasks, notifications/progress, notifications/message]}}
        otherwise: subscriptions/listen carried progress, a log or another task

  - id: tasks-old-capability
    title: The tasks capability of 2025-11-25 is not declared beside the extension
    checks: extensions.tasks-replaces-2025
    needs: {capabilities: *extension}
    steps:
      - {check: $server.capabilities, expect: {tasks: {$$exists: false}}}

  - id: tasks-old-methods
    title: tasks/result and tasks/list are refused with -32601
    checks: extensions.tasks-replaces-2025
    needs: {capabilities: *extension}
    implied-by: errors/unknown-method
    each:
      request:
        - {label: tasks/result, params: {taskId: 00000000-0000-4000-8000-000000000000}}
        - {label: tasks/list, params: {}}
    steps:
      - send: $request.label
        params: $request.params
        meta: {clientCapabilities: *extension}
        expect: {error: {code: -32601}}

  - id: tasks-old-parameter
    title: The task parameter of 2025-11-25 is ignored
    checks: extensions.tasks-replaces-2025
    needs: {capabilities: *extension}
    each: {request: named-requests}
    steps:
      - send: $request.method
        params: {$$merge: [$request.params, {task: {ttl: 60000}}]}
        meta: {clientCapabilities: {$$merge: [$server.client_capabilities, *extension]}}
        expect: {result: {task: {$$exists: false}}}
        otherwise: the task parameter must be ignored

  - id: tasks-not-in-2025
    title: In 2025-11-25, declaring the extension brings no task
    checks: extensions.tasks-not-in-2025
    needs: {server: {fixtures: true}, tool: failing_job, connection: fresh}
    steps:
      - {send: initialize, params: {capabilities: *extension}, assume: {result: {}}}
      - notify: notifications/initialized
      - send: tools/call
        params: {name: failing_job, arguments: {}}
        expect: {$$not: {result: {$$anyOf: [{taskId: {$$exists: true}}, {task: {$$exists: true}}]}}}
        otherwise: it is a task, though the request did not ask for one
