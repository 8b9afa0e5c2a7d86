# The tasks extension. These names are used throughout:
#   *declaring, *eliciting, *undeclaring   a client with the extension, with elicitation too, or with neither
#   *task, *direct                         the result is a task, or a tool's content
#   *made                                  the taskId of the reply that was saved as `made`
#   *ended                                 the task is completed, failed or cancelled
#   *some, *absent                         a member that is not empty, or not there
scenarios:
  - id: tasks-lifecycle
    title: A task is created, read, ended and cancelled
    reported-as: tasks-sync-tool-call
    needs: &greets {revisions: stateless, tool: greet}
    steps:
      - send: tools/call
        params: &greeting {name: greet, arguments: {name: World}}
        meta: &declaring {clientCapabilities: {extensions: &extension {io.modelcontextprotocol/tasks: {}}}}
        expect: &direct {result: {content: &some {$$size: {$$min: 1}}, taskId: &absent {$$exists: false}}}

  - id: tasks-lifecycle
    reported-as: sep-2663-tasks-get-status-working
    needs: &computes {revisions: stateless, tool: slow_compute}
    steps:
      - send: tools/call
        params: &one-second {name: slow_compute, arguments: {seconds: 1, label: conformance}}
        meta: *declaring
        reported-as: sep-2663-result-type-task-on-create
        save: created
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
        params: &created {taskId: $created.result.taskId}
        meta: *declaring
        expect: {result: {<<: *created, status: *some}}
      - send: tasks/get
        params: *created
        meta: *declaring
        until: &ended {result: {status: {$$anyOf: [completed, failed, cancelled]}}}
        reported-as: sep-2663-tasks-get-status-completed
        expect: &completed {result: {status: completed, result: {content: *some}}}
      - send: tasks/cancel
        params: *created
        meta: *declaring
        reported-as: tasks-cancel-terminal-idempotent-ack
        expect: &acknowledged {result: {resultType: complete, taskId: *absent, status: *absent}}

  - id: tasks-lifecycle
    reported-as: sep-2663-tool-error-uses-completed-status
    needs: &fails {revisions: stateless, tool: failing_job}
    steps:
      - send: tools/call
        params: &failing {name: failing_job, arguments: {}}
        meta: *declaring
        save: made
        expect: &task {result: {resultType: task, taskId: *some}}
      - send: tasks/get
        params: &made {taskId: $made.result.taskId}
        meta: *declaring
        until: *ended
        expect: {result: {status: completed, result: {isError: true}}}

  - id: tasks-lifecycle
    reported-as: sep-2663-tasks-get-status-failed
    needs: {revisions: stateless, tool: protocol_error_job}
    steps:
      - send: tools/call
        params: {name: protocol_error_job, arguments: {}}
        meta: *declaring
        save: made
        expect: *task
      - send: tasks/get
        params: *made
        meta: *declaring
        until: *ended
        expect: {result: {status: failed, error: {code: {$$type: integer}, message: *some}, result: *absent}}

  - id: tasks-lifecycle
    reported-as: sep-2663-cancel-ack-empty-result
    needs: *computes
    steps:
      - send: tools/call
        params: &one-minute {name: slow_compute, arguments: {seconds: 60, label: conformance}}
        meta: *declaring
        save: made
        expect: *task
      - {send: tasks/cancel, params: *made, meta: *declaring, expect: *acknowledged}
      - {send: tasks/get, params: *made, meta: *declaring, until: *ended, expect: *ended}

  - id: tasks-capability-negotiation
    title: Only a request that declares the extension gets a task
    reported-as: tasks-extension-advertised
    needs: &stateless {revisions: stateless}
    steps:
      - {check: $server.capabilities, expect: {extensions: *extension, tasks: *absent}}

  - id: tasks-capability-negotiation
    reported-as: sep-2663-tasks-methods-non-declaring
    needs: *stateless
    each: {method: [tasks/get, tasks/update, tasks/cancel]}
    steps:
      - send: $method
        params: {taskId: &unknown 00000000-0000-4000-8000-000000000000, inputResponses: {}}
        meta: &undeclaring {clientCapabilities: {}}
        expect: {error: {code: -32021}}

  - id: tasks-capability-negotiation
    reported-as: sep-2663-server-rejects-undeclared-client
    needs: *computes
    steps:
      - {send: tools/call, params: *one-second, meta: *undeclaring, expect: *direct}

  - id: tasks-capability-negotiation
    reported-as: tasks-per-request-meta-opt-in
    needs: *computes
    steps:
      - {send: tools/call, params: *one-second, meta: *declaring, save: made, expect: *task}

  - id: tasks-wire-fields
    title: A task has ttlMs and pollIntervalMs, and outlasts its work
    reported-as: tasks-wire-field-renames
    needs: *computes
    steps:
      - {send: tools/call, params: *one-second, meta: *declaring, save: made, expect: *task}
      - check: $made.result
        expect:
          ttlMs: {$$anyOf: [null, &positive {$$type: integer, $$min: 1}]}
          pollIntervalMs: {$$anyOf: [*absent, *positive]}
          ttl: *absent
          pollInterval: *absent
      - send: tasks/get
        params: *made
        meta: *declaring
        until: *ended
        reported-as: tasks-no-related-task-meta-on-inlined-result
        expect: {result: {result: {$$not: {_meta: {io.modelcontextprotocol/related-task: {$$exists: true}}}}}}
      - send: tasks/get
        params: *made
        meta: *declaring
        reported-as: tasks-no-early-ttl-expiry
        expect: {result: *made}

  - id: tasks-request-state-removal
    title: A task has no requestState
    reported-as: tasks-request-state-removal-setup
    needs: *computes
    steps:
      - {send: tools/call, params: *one-second, meta: *declaring, save: made, expect: *task}
      - {check: $made, reported-as: tasks-create-result-no-request-state, expect: &no-state {result: {requestState: *absent}}}
      - send: tasks/get
        params: *made
        meta: *declaring
        reported-as: tasks-get-detailed-no-request-state
        expect: *no-state

  - id: tasks-mrtr-input
    title: A task asks for input, and goes on when tasks/update answers
    reported-as: sep-2663-tasks-get-status-input-required
    needs: {revisions: stateless, tool: confirm_delete}
    steps:
      - send: tools/call
        params: {name: confirm_delete, arguments: {filename: mcp-conformance.invalid}}
        meta: &eliciting {clientCapabilities: {elicitation: {}, extensions: *extension}}
        save: made
        expect: *task
      - send: tasks/get
        params: *made
        meta: *eliciting
        until: {result: {status: {$$not: working}}}
        save: asking
        expect: {result: {status: input_required, inputRequests: *some}}
      - send: tasks/update
        params: $asking.retry
        meta: *eliciting
        reported-as: tasks-mrtr-tasks-update-resumes
        expect: *acknowledged
      - send: tasks/get
        params: *made
        meta: *eliciting
        until: *ended
        reported-as: tasks-mrtr-tasks-update-resumes
        expect: *completed

  - id: tasks-mrtr-input
    reported-as: tasks-mrtr-partial-fulfillment
    needs: {revisions: stateless, tool: multi_input}
    steps:
      - {send: tools/call, params: {name: multi_input, arguments: {}}, meta: *eliciting, save: made, expect: *task}
      - send: tasks/get
        params: *made
        meta: *eliciting
        until: {$$anyOf: [*ended, &two-questions {result: {inputRequests: {$$size: {$$min: 2}}}}]}
        save: asking
        expect: *two-questions
      # Despite the check's name, one update answers all the questions. See extensions/tasks-partial-update.
      - {send: tasks/update, params: $asking.retry, meta: *eliciting, expect: *acknowledged}
      - {send: tasks/get, params: *made, meta: *eliciting, until: *ended, expect: *completed}

  - id: tasks-request-headers
    title: The routing headers of task requests are checked
    reported-as: tasks-headers-tolerate-mcp-method-on-tools-call
    needs: {<<: *greets, transport: http}
    steps:
      - {send: tools/call, params: *greeting, meta: *declaring, expect: *direct}
      - send: tools/call
        params: *greeting
        meta: *declaring
        headers: {Mcp-Method: tasks/get}
        reported-as: tasks-headers-reject-mismatched-method
        expect: &mismatch {error: {code: -32020}}

  - id: tasks-request-headers
    reported-as: sep-2663-routing-headers-accepted-on-tasks-get
    needs: {<<: *computes, transport: http}
    steps:
      - {send: tools/call, params: *one-second, meta: *declaring, save: made, expect: *task}
      - {send: tasks/get, params: *made, meta: *declaring, expect: {result: *made}}  # its Mcp-Name is the taskId
      - send: tasks/get
        params: *made
        meta: *declaring
        headers: {Mcp-Name: another-task}
        reported-as: sep-2663-server-rejects-mismatched-mcp-name-on-tasks-get
        expect: *mismatch

  - id: tasks-dispatch-and-envelope
    title: The server decides which call is a task, and the methods of 2025-11-25 are gone
    reported-as: sep-2663-tasks-result-removed-method-not-found
    needs: *stateless
    steps:
      - {send: tasks/result, params: {taskId: *unknown}, meta: *declaring, expect: &not-found {error: {code: -32601}}}

  - id: tasks-dispatch-and-envelope
    reported-as: tasks-removed-tasks-list
    needs: *stateless
    steps:
      - {send: tasks/list, meta: *declaring, expect: *not-found}

  - id: tasks-dispatch-and-envelope
    reported-as: sep-2663-tasks-get-invalid-task-id-32602
    needs: *stateless
    steps:
      - {send: tasks/get, params: {taskId: *unknown}, meta: *declaring, expect: {error: {code: -32602}}}

  - id: tasks-dispatch-and-envelope
    reported-as: tasks-server-directed-creation-no-hint
    needs: *fails
    steps:
      - {send: tools/call, params: *failing, meta: *declaring, save: made, expect: *task}
      - send: tasks/get
        params: *made
        meta: *declaring
        reported-as: sep-2663-durable-create-strong-consistency
        expect: {result: *made}

  - id: tasks-dispatch-and-envelope
    reported-as: sep-2663-legacy-task-param-ignored
    needs: *greets
    steps:
      - send: tools/call
        params: {name: greet, arguments: {name: World}, task: {ttl: 60000}}
        meta: *declaring
        expect: *direct

  - id: tasks-dispatch-and-envelope
    reported-as: tasks-immediate-result-shortcut
    needs: *computes
    steps:
      - send: tools/call
        params: {name: slow_compute, arguments: {seconds: 0, label: conformance}}
        meta: *declaring
        expect: {$$anyOf: [*task, *direct]}

  - id: tasks-dispatch-and-envelope
    reported-as: tasks-result-type-complete-on-non-task-responses
    needs: {revisions: stateless, tool: [greet, slow_compute]}
    steps:
      - {send: tools/call, params: *greeting, meta: *declaring, expect: &complete {result: {resultType: complete}}}
      - {send: tools/call, params: *one-minute, meta: *declaring, save: made, expect: *task}
      - {send: tasks/get, params: *made, meta: *declaring, expect: *complete}
      - {send: tasks/cancel, params: *made, meta: *declaring, expect: *acknowledged}

  - id: tasks-required-task-error
    title: A tool that needs a task refuses a client without the extension
    reported-as: sep-2663-server-returns-missing-capability-when-required
    needs: *fails
    steps:
      - send: tools/call
        params: *failing
        meta: *undeclaring
        save: refusal
        expect: {error: {code: -32021}}
      - check: $refusal.error
        reported-as: sep-2663-server-returns-missing-capability-data-shape
        expect: {data: {$$anyOf: [*absent, {requiredCapabilities: {extensions: *extension}}]}}

  - id: tasks-mrtr-composition
    title: A call asks for input first, and becomes a task afterwards
    reported-as: sep-2663-mrtr-synchronous-before-task-creation
    needs: {revisions: stateless, tool: test_tool_with_task}
    steps:
      - send: tools/call
        params: &composed {name: test_tool_with_task, arguments: {}}
        meta: *eliciting
        expect: {result: {resultType: input_required, taskId: *absent}}
      - send: tools/call
        params: *composed
        meta: *eliciting
        answers: {content: {name: Alice}}
        save: made
        expect: {result: {resultType: task, requestState: *absent, inputRequests: *absent}}
      - send: tasks/get
        params: *made
        meta: *declaring
        until: *ended
        expect: {result: {result: {content: {$$first: {text: {$$contains: Alice}}}}}}

  # The official suite always skips this one. Notifications are optional, so a server that sends none is untested.
  - id: tasks-status-notifications
    title: A notification about a task has its id and its status
    needs: *computes
    steps:
      - {send: tools/call, params: *one-minute, meta: *declaring, save: made, assume: *task}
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
