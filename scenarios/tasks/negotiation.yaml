# The experimental tasks of 2025-11-25: which requests may become one.

scenarios:
  - id: undeclared-ignored
    title: Where no tasks are declared, a request that asks for one is served as usual
    checks: tasks.undeclared-ignored
    each: {request: taskless-requests}
    steps:
      - send: $request.method
        params: {$$merge: [$request.params, {task: {ttl: 60000}}]}
        expect:
          result: {task: {$$exists: false}, isError: {$$not: true}}
        otherwise: without the task member, the same request is served

  - id: forbidden-tool
    title: A tool without task support refuses a task call with -32601
    checks: tasks.forbidden-tool
    needs: &declared
      capabilities: {tasks: {requests: {tools: {call: {}}}}}
    each: {tool: taskless-tools}
    steps:
      - send: tools/call
        params: {$$merge: [$tool.params, {task: {}}]}
        expect:
          error: {code: -32601}

  - id: required-tool
    title: A tool that requires a task refuses a plain call with -32601
    checks: tasks.required-tool
    needs: *declared
    each: {tool: task-only-tools}
    steps:
      - send: tools/call
        params: $tool.params
        expect:
          error: {code: {$$anyOf: [-32601, -32600]}} # the page's list of errors allows the second
