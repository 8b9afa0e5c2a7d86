# io.modelcontextprotocol/tasks. The rules of conformance/rules/tasks.py judge the life of each task made here.

scenarios:
  - id: tasks-required
    title: Without the extension, a call is served directly or refused with -32021
    checks: extensions.tasks-required
    needs: &declared
      capabilities: {extensions: &extension {io.modelcontextprotocol/tasks: {}}}
    each: {task: tasks}
    steps:
      - check: $task.status
        assume: {$$not: failed} # or else the direct call may rightly end in the same error
      # Neither an earlier declaration, another extension nor the ways of 2025-11-25 opt in.
      - send: tools/call
        params: {$$merge: [$task.params, {task: {}}]}
        meta: &undeclaring
          clientCapabilities:
            $$merge: [$server.client_capabilities, {tasks: {}, extensions: {com.example/other: {}}}]
        expect:
          $$anyOf:
            - result: {}
            - error: {code: -32021, data: {requiredCapabilities: {extensions: *extension}}}
        otherwise: it needs a result, or -32021 with the extension under data.requiredCapabilities

  - id: tasks-methods-negotiated
    title: The task methods are refused with -32021 to a client without the extension
    checks: extensions.tasks-methods-negotiated
    needs: *declared
    each:
      task: tasks
      request:
        - {label: tasks/get, params: {}}
        - {label: tasks/update, params: {inputResponses: {}}}
        - {label: tasks/cancel, params: {}}
    steps:
      - send: $request.label
        params: &about {$$merge: [$request.params, {taskId: $task.id}]}
        meta: *undeclaring
        expect:
          error: {code: -32021}

  - id: tasks-listen-negotiated
    title: Listening to a task is refused with -32021 to a client without the extension
    checks: extensions.tasks-methods-negotiated
    needs: *declared
    implied-by: extensions/tasks-methods-negotiated
    each: {task: tasks}
    steps:
      - send: subscriptions/listen
        params: {notifications: {taskIds: [$task.id]}}
        start: stream
        save: opened
        assume: &begun
          messages: {$$size: {$$min: 1}}
      - check: $opened
        expect:
          error: {code: {$$anyOf: [-32021, -32601]}} # the second from a server that has no subscriptions

  - id: tasks-unknown-read
    title: tasks/get refuses an unknown task with -32602
    checks: extensions.tasks-unknown-read
    needs: *declared
    steps:
      - send: tasks/get
        params: {taskId: &unknown 00000000-0000-4000-8000-000000000000}
        meta: &declaring
          clientCapabilities: {$$merge: [$server.client_capabilities, {extensions: *extension}]}
        expect:
          error: {code: -32602}

  - id: tasks-unknown-change
    title: tasks/update and tasks/cancel refuse an unknown task with -32602
    checks: extensions.tasks-unknown-change
    needs: *declared
    implied-by: extensions/tasks-unknown-read
    each:
      request:
        - {label: tasks/update, params: {taskId: *unknown, inputResponses: {}}}
        - {label: tasks/cancel, params: {taskId: *unknown}}
    steps:
      - send: $request.label
        params: $request.params
        meta: *declaring
        expect:
          error: {code: -32602}

  - id: tasks-any-connection
    title: A task can be read on another connection
    checks: extensions.tasks-any-connection
    needs: *declared
    each: {task: tasks}
    steps:
      - &still-known
        send: tasks/get
        params: {taskId: $task.id}
        meta: *declaring
        assume:
          result: {}
      - send: tasks/get
        params: {taskId: $task.id}
        meta: *declaring
        via: second
        expect:
          result: {}

  - id: tasks-any-replica
    title: A task can be read from each replica
    checks: extensions.tasks-any-replica
    needs: *declared
    implied-by: extensions/tasks-any-connection
    each: {replica: replica-names, task: tasks}
    steps:
      - *still-known
      - send: tasks/get
        params: {taskId: $task.id}
        meta: *declaring
        via: $replica
        expect:
          result: {}

  - id: tasks-headers
    title: Routing headers that differ from a task request's body are refused with -32020
    checks: extensions.tasks-headers
    implied-by: [headers/method-matches, headers/mismatch-error]
    needs: *declared
    each:
      task: tasks
      request:
        - {label: tasks/get, params: {}, headers: {Mcp-Name: another-task}}
        - {label: tasks/get, params: {}, headers: {Mcp-Method: tasks/cancel}}
        - {label: tasks/update, params: {inputResponses: {}}, headers: {Mcp-Name: another-task}}
        - {label: tasks/cancel, params: {}, headers: {Mcp-Name: another-task}}
    steps:
      - send: $request.label
        params: *about
        meta: *declaring
        headers: $request.headers
        expect:
          error: {code: -32020}

  - id: tasks-cancel
    title: Cancelling a running task is acknowledged
    checks: extensions.tasks-cancel
    needs: *declared
    each: {call: lasting-calls}
    steps:
      - send: tools/call
        params: $call.params
        meta: *declaring
        answers: {}
        save: made
        assume: &a-task
          result: {resultType: task}
      - &read {send: tasks/get, params: &made {taskId: $made.result.taskId}, meta: *declaring, assume: {result: {}}}
      - send: tasks/cancel
        params: *made
        meta: *declaring
        expect:
          result: {}
      # It need not have stopped. Reading it shows the rules what became of it.
      - {send: tasks/get, params: *made, meta: *declaring}

  - id: tasks-cancel-ended
    title: Cancelling a task that has ended is acknowledged
    checks: extensions.tasks-cancel
    needs: *declared
    implied-by: extensions/tasks-cancel
    each: {call: completed-tasks}
    steps:
      - {send: tools/call, params: $call.params, meta: *declaring, answers: {}, save: made, assume: *a-task}
      - &read-until-idle
        send: tasks/get
        params: *made
        meta: *declaring
        until: {result: {status: {$$not: working}}}
        save: state
        assume:
          result: {}
      - send: tasks/cancel
        params: *made
        meta: *declaring
        expect:
          result: {}
      - {send: tasks/get, params: *made, meta: *declaring}

  - id: tasks-outcome
    title: A tool error completes a task, and a JSON-RPC error fails it
    checks: extensions.tasks-outcome
    needs: {<<: *declared, server: &fixtures {fixtures: true}, tool: [failing_job, protocol_error_job]}
    implied-by: extensions/tasks-shapes
    each:
      job:
        - {label: failing_job, ends: completed}
        - {label: protocol_error_job, ends: failed}
    steps:
      - {send: tools/call, params: {name: $job.label, arguments: {}}, meta: *declaring, save: made, assume: *a-task}
      - *read-until-idle
      - check: $state.result
        expect:
          status: $job.ends
          $$anyOf: [{status: failed}, {result: {isError: true}}]
        otherwise: the status does not follow from how the call ended

  - id: tasks-update
    title: A task takes the answers that it waits for
    checks: extensions.tasks-update
    needs: *declared
    implied-by: extensions/tasks-shapes
    each: {task: waiting-tasks}
    steps:
      - send: tasks/update
        params: {taskId: $task.id, inputResponses: $task.answers}
        meta: *declaring
        expect:
          result: {}
      - send: tasks/get
        params: {taskId: $task.id}
        meta: *declaring
        until: &moved-on
          $$not: {result: {inputRequests: $task.requests}}
        expect: *moved-on
        otherwise: the task still asks for what was answered and acknowledged
      - &end {send: tasks/cancel, params: {taskId: $task.id}, meta: *declaring}

  - id: tasks-partial-update
    title: After one of two answers, a task still shows the other request
    checks: extensions.tasks-update
    needs: *declared
    implied-by: [extensions/tasks-update, extensions/tasks-shapes]
    each: {task: tasks-with-two-questions}
    steps:
      - send: tasks/update
        params: {taskId: $task.id, inputResponses: $task.first}
        meta: *declaring
        assume: # a server need not accept a part
          result: {}
      - send: tasks/get
        params: {taskId: $task.id}
        meta: *declaring
        until: {result: {status: {$$not: working}, inputRequests: {$$not: $task.requests}}}
        save: state
        assume:
          result: {}
      - *end
      - check: $state.result
        expect: {status: input_required, inputRequests: $task.left}

  - id: tasks-stray-answers
    title: An answer under a key that was never asked is ignored
    checks: extensions.tasks-stray-answers
    needs: *declared
    implied-by: extensions/tasks-update
    each: {task: other-waiting-tasks}
    steps:
      - send: tasks/update
        params: {taskId: $task.id, inputResponses: {never-asked: {action: decline}}}
        meta: *declaring
        expect:
          result: {}
      - {<<: *still-known, save: state}
      - *end
      - check: $state.result
        expect: {status: input_required}

  - id: tasks-input-first
    title: A call that asks before it makes a task passes the answer on to the task
    checks: extensions.tasks-input-first
    needs: {<<: *declared, server: *fixtures, tool: test_tool_with_task}
    implied-by: [extensions/tasks-shapes, extensions/tasks-outcome]
    steps:
      - send: tools/call
        params: {name: test_tool_with_task, arguments: {}}
        meta: *declaring
        answers: {content: {name: Alice}}
        save: made
        assume: *a-task
      - *read-until-idle
      - check: $state.result
        expect:
          status: completed
          result: {content: {$$contains: {text: {$$contains: Alice}}}}
        otherwise: the task did not complete with the name that was given before it began

  - id: tasks-notifications
    title: A stream that listens to a task carries only that task's states
    checks: extensions.tasks-notifications
    needs: *declared
    each: {call: lasting-calls}
    steps:
      - {send: tools/call, params: $call.params, meta: *declaring, answers: {}, save: made, assume: *a-task}
      - send: subscriptions/listen
        params: {notifications: {taskIds: [$made.result.taskId]}}
        meta: *declaring
        start: stream
        assume: *begun
      - {send: tasks/cancel, params: *made, meta: *declaring}
      - {send: tasks/get, params: *made, meta: *declaring}
      - wait: stream
        expect:
          notifications:
            $$every:
              $$anyOf:
                - {method: notifications/tasks, params: *made}
                - method: {$$not: {$$anyOf: [notifications/tasks, notifications/progress, notifications/message]}}
        otherwise: the stream carried progress, a log or another task

  - id: tasks-old-capability
    title: The tasks capability of 2025-11-25 is not declared beside the extension
    checks: extensions.tasks-replaces-2025
    needs: *declared
    steps:
      - check: $server.capabilities
        expect:
          tasks: {$$exists: false}

  - id: tasks-old-methods
    title: tasks/result and tasks/list are refused with -32601
    checks: extensions.tasks-replaces-2025
    needs: *declared
    implied-by: errors/unknown-method
    each:
      request:
        - {label: tasks/result, params: {taskId: *unknown}}
        - {label: tasks/list, params: {}}
    steps:
      - send: $request.label
        params: $request.params
        meta: *declaring
        expect:
          error: {code: -32601}

  - id: tasks-old-parameter
    title: The task parameter of 2025-11-25 is ignored
    checks: extensions.tasks-replaces-2025
    needs: *declared
    each: {request: named-requests}
    steps:
      - send: $request.method
        params: {$$merge: [$request.params, {task: {ttl: 60000}}]}
        meta: *declaring
        expect:
          result: {task: {$$exists: false}}

  - id: tasks-not-in-2025
    title: In 2025-11-25, declaring the extension brings no task
    checks: extensions.tasks-not-in-2025
    needs: {server: *fixtures, tool: failing_job, connection: fresh}
    steps:
      - send: initialize
        params: {capabilities: {extensions: *extension}}
        assume:
          result: {}
      - notify: notifications/initialized
      - send: tools/call
        params: {name: failing_job, arguments: {}}
        expect:
          $$not: {result: {$$anyOf: [{taskId: {$$exists: true}}, {task: {$$exists: true}}]}}
        otherwise: it is a task, though the request did not ask for one
