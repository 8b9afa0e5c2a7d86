# The tasks extension. Unless a step says otherwise, its request declares the extension.
scenarios:
  - id: tasks-lifecycle:tasks-sync-tool-call
    title: A task is created, read, ended and cancelled
    needs: &greets {revisions: stateless, tool: greet}
    steps:
      - &greet
        send: tools/call
        params: {name: greet, arguments: {name: World}}
        meta: &declaring {clientCapabilities: {extensions: &extension {io.modelcontextprotocol/tasks: {}}}}
        expect: &direct {result: {content: &some {$$size: {$$min: 1}}, taskId: &absent {$$exists: false}}}

  - id: tasks-lifecycle:sep-2663-tasks-get-status-working
    needs: &computes {revisions: stateless, tool: slow_compute}
    steps:
      - send: tools/call
        params: &one-second {name: slow_compute, arguments: {seconds: 1, label: conformance}}
        meta: *declaring
        save: sep-2663-result-type-task-on-create
        expect:
          result:
            resultType: task
            taskId: *some
            status: *some
            createdAt: &timestamp {$$matches: '^\d{4}-\d\d-\d\dT'}
            lastUpdatedAt: *timestamp
            task: *absent
            result: *absent
            error: *absent
            inputRequests: *absent
      - send: tasks/get
        params: &created {taskId: $sep-2663-result-type-task-on-create.result.taskId}
        meta: *declaring
        expect: {result: {<<: *created, status: *some}}
      - send: tasks/get
        params: *created
        meta: *declaring
        until: &ended {result: {status: {$$anyOf: [completed, failed, cancelled]}}}
        save: sep-2663-tasks-get-status-completed
        expect: &completed {result: {status: completed, result: {content: *some}}}
      - send: tasks/cancel
        params: *created
        meta: *declaring
        save: tasks-cancel-terminal-idempotent-ack
        expect: &acknowledged {result: {resultType: complete, taskId: *absent, status: *absent}}

  - id: tasks-lifecycle:sep-2663-tool-error-uses-completed-status
    needs: &fails {revisions: stateless, tool: failing_job}
    steps:
      - &create
        send: tools/call
        params: &failing {name: failing_job, arguments: {}}
        meta: *declaring
        save: made
        expect: &task {result: {resultType: task, taskId: *some}}
      - &await
        send: tasks/get
        params: &made {taskId: $made.result.taskId}
        meta: *declaring
        until: *ended
        expect: {result: {status: completed, result: {isError: true}}}

  - id: tasks-lifecycle:sep-2663-tasks-get-status-failed
    needs: {revisions: stateless, tool: protocol_error_job}
    steps:
      - {<<: *create, params: {name: protocol_error_job, arguments: {}}}
      - <<: *await
        expect: {result: {status: failed, error: {code: {$$type: integer}, message: *some}, result: *absent}}

  - id: tasks-lifecycle:sep-2663-cancel-ack-empty-result
    needs: *computes
    steps:
      - &create-lasting {<<: *create, params: {name: slow_compute, arguments: {seconds: 60, label: conformance}}}
      - &cancel {send: tasks/cancel, params: *made, meta: *declaring, expect: *acknowledged}
      - {<<: *await, expect: *ended}

  - id: tasks-capability-negotiation:tasks-extension-advertised
    title: Only a request that declares the extension gets a task
    needs: &stateless {revisions: stateless}
    steps:
      - {check: $server.capabilities, expect: {extensions: *extension, tasks: *absent}}

  - id: tasks-capability-negotiation:sep-2663-tasks-methods-non-declaring
    needs: *stateless
    each: {method: [tasks/get, tasks/update, tasks/cancel]}
    steps:
      - send: $method
        params: {taskId: &unknown 00000000-0000-4000-8000-000000000000, inputResponses: {}}
        meta: &undeclaring {clientCapabilities: {}}
        expect: {error: {code: -32021}}

  - id: tasks-capability-negotiation:sep-2663-server-rejects-undeclared-client
    needs: *computes
    steps:
      - {send: tools/call, params: *one-second, meta: *undeclaring, expect: *direct}

  - id: tasks-capability-negotiation:tasks-per-request-meta-opt-in
    needs: *computes
    steps:
      - &create-short {<<: *create, params: *one-second}

  - id: tasks-wire-fields:tasks-wire-field-renames
    title: A task has ttlMs and pollIntervalMs, and outlasts its work
    needs: *computes
    steps:
      - *create-short
      - check: $made.result
        expect:
          ttlMs: {$$anyOf: [null, &positive {$$type: integer, $$min: 1}]}
          pollIntervalMs: {$$anyOf: [*absent, *positive]}
          ttl: *absent
          pollInterval: *absent
      - <<: *await
        save: tasks-no-related-task-meta-on-inlined-result
        expect: {result: {result: {$$not: {_meta: {io.modelcontextprotocol/related-task: {$$exists: true}}}}}}
      - &read {send: tasks/get, params: *made, meta: *declaring, save: tasks-no-early-ttl-expiry, expect: {result: *made}}

  - id: tasks-request-state-removal:tasks-request-state-removal-setup
    title: A task has no requestState
    needs: *computes
    steps:
      - *create-short
      - {check: $made, save: tasks-create-result-no-request-state, expect: &no-state {result: {requestState: *absent}}}
      - {<<: *read, save: tasks-get-detailed-no-request-state, expect: *no-state}

  - id: tasks-mrtr-input:sep-2663-tasks-get-status-input-required
    title: A task asks for input, and goes on when tasks/update answers
    needs: {revisions: stateless, tool: confirm_delete}
    steps:
      - &create-asking
        <<: *create
        params: {name: confirm_delete, arguments: {filename: mcp-conformance.invalid}}
        meta: &eliciting {clientCapabilities: {elicitation: {}, extensions: *extension}}
      - &await-question
        <<: *await
        meta: *eliciting
        until: {result: {status: {$$not: working}}}
        save: asking
        expect: {result: {status: input_required, inputRequests: *some}}
      - send: tasks/update
        params: $asking.retry
        meta: *eliciting
        save: tasks-mrtr-tasks-update-resumes
        expect: *acknowledged
      - {<<: *await, meta: *eliciting, save: tasks-mrtr-tasks-update-resumes, expect: *completed}

  - id: tasks-mrtr-input:tasks-mrtr-partial-fulfillment
    needs: {revisions: stateless, tool: multi_input}
    steps:
      - {<<: *create-asking, params: {name: multi_input, arguments: {}}}
      - <<: *await-question
        until: {$$anyOf: [*ended, &two-questions {result: {inputRequests: {$$size: {$$min: 2}}}}]}
        expect: *two-questions
      - {send: tasks/update, params: $asking.retry, meta: *eliciting, expect: *acknowledged}
      - {<<: *await, meta: *eliciting, expect: *completed}

  - id: tasks-request-headers:tasks-headers-tolerate-mcp-method-on-tools-call
    title: The routing headers of task requests are checked
    needs: {<<: *greets, transport: http}
    steps:
      - *greet
      - <<: *greet
        headers: {Mcp-Method: tasks/get}
        save: tasks-headers-reject-mismatched-method
        expect: &mismatch {error: {code: -32020}}

  - id: tasks-request-headers:sep-2663-routing-headers-accepted-on-tasks-get
    needs: {<<: *computes, transport: http}
    steps:
      - *create-short
      - {<<: *read, save: sep-2663-routing-headers-accepted-on-tasks-get}
      - <<: *read
        headers: {Mcp-Name: another-task}
        save: sep-2663-server-rejects-mismatched-mcp-name-on-tasks-get
        expect: *mismatch

  - id: tasks-dispatch-and-envelope:sep-2663-tasks-result-removed-method-not-found
    title: The server decides which call is a task, and the methods of 2025-11-25 are gone
    needs: *stateless
    steps:
      - {send: tasks/result, params: {taskId: *unknown}, meta: *declaring, expect: &not-found {error: {code: -32601}}}

  - id: tasks-dispatch-and-envelope:tasks-removed-tasks-list
    needs: *stateless
    steps:
      - {send: tasks/list, meta: *declaring, expect: *not-found}

  - id: tasks-dispatch-and-envelope:sep-2663-tasks-get-invalid-task-id-32602
    needs: *stateless
    steps:
      - {send: tasks/get, params: {taskId: *unknown}, meta: *declaring, expect: {error: {code: -32602}}}

  - id: tasks-dispatch-and-envelope:tasks-server-directed-creation-no-hint
    needs: *fails
    steps:
      - *create
      - {<<: *read, save: sep-2663-durable-create-strong-consistency}

  - id: tasks-dispatch-and-envelope:sep-2663-legacy-task-param-ignored
    needs: *greets
    steps:
      - {<<: *greet, params: {name: greet, arguments: {name: World}, task: {ttl: 60000}}}

  - id: tasks-dispatch-and-envelope:tasks-immediate-result-shortcut
    needs: *computes
    steps:
      - send: tools/call
        params: {name: slow_compute, arguments: {seconds: 0, label: conformance}}
        meta: *declaring
        expect: {$$anyOf: [*task, *direct]}

  - id: tasks-dispatch-and-envelope:tasks-result-type-complete-on-non-task-responses
    needs: {revisions: stateless, tool: [greet, slow_compute]}
    steps:
      - {<<: *greet, expect: &complete {result: {resultType: complete}}}
      - *create-lasting
      - {send: tasks/get, params: *made, meta: *declaring, expect: *complete}
      - *cancel

  - id: tasks-required-task-error:sep-2663-server-returns-missing-capability-when-required
    title: A tool that needs a task refuses a client without the extension
    needs: *fails
    steps:
      - send: tools/call
        params: *failing
        meta: *undeclaring
        save: sep-2663-server-returns-missing-capability-when-required
        expect: {error: {code: -32021}}
      - check: $sep-2663-server-returns-missing-capability-when-required.error
        save: sep-2663-server-returns-missing-capability-data-shape
        expect: {data: {$$anyOf: [*absent, {requiredCapabilities: {extensions: *extension}}]}}

  - id: tasks-mrtr-composition:sep-2663-mrtr-synchronous-before-task-creation
    title: A call asks for input first, and becomes a task afterwards
    needs: {revisions: stateless, tool: test_tool_with_task}
    steps:
      - send: tools/call
        params: &composed {name: test_tool_with_task, arguments: {}}
        meta: *eliciting
        expect: {result: {resultType: input_required, taskId: *absent}}
      - <<: *create
        params: *composed
        meta: *eliciting
        answers: {content: {name: Alice}}
        expect: {result: {resultType: task, requestState: *absent, inputRequests: *absent}}
      - {<<: *await, expect: {result: {result: {content: {$$first: {text: {$$contains: Alice}}}}}}}

  # The official suite always skips this one. Notifications are optional, so a server that sends none is untested.
  - id: tasks-status-notifications
    title: A notification about a task has its id and its status
    needs: *computes
    steps:
      - send: tools/call
        params: {name: slow_compute, arguments: {seconds: 60, label: conformance}}
        meta: *declaring
        save: made
        assume: *task
      - send: subscriptions/listen
        params: {notifications: {taskIds: [$made.result.taskId]}}
        meta: *declaring
        start: stream
        assume: {messages: *some}
        save: opened
      - {send: tasks/cancel, params: *made, meta: *declaring}
      - check: $opened.notifications
        assume: {$$contains: {params: {notifications: {taskIds: *some}}}}
        otherwise: the server acknowledged no taskIds, so it sends no task notifications
      - wait: stream
        assume: {notifications: {$$contains: {method: notifications/tasks}}}
        otherwise: no notifications/tasks followed the cancellation
      - wait: stream
        expect:
          notifications:
            $$every: {$$anyOf: [{method: {$$not: notifications/tasks}}, {params: {<<: *made, status: *some}}]}
        otherwise: a notifications/tasks lacks the task's id or its status
