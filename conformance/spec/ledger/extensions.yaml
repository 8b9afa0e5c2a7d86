extensions.tasks-negotiated:
  says: A task answers only a tools/call that declares the extension, on a server that declares it too.
  fix: Declare the extension, and look for it in each request's clientCapabilities before you return a task.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#capability-negotiation

extensions.tasks-required:
  says: A call that needs a task, from a client without the extension, gets -32021 naming the extension.
  fix: Serve the call directly, or list the extension under data.requiredCapabilities.extensions.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#capability-negotiation

extensions.tasks-methods-negotiated:
  says: The task methods, and listening to tasks, are refused with -32021 unless the request declares the extension.
  fix: Check clientCapabilities in tasks/get, tasks/update, tasks/cancel and subscriptions/listen.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#protocol-errors

extensions.tasks-shapes:
  says: A task has its id, status, timestamps, ttlMs and what its status calls for, and acknowledgements are empty.
  fix: Correct the member that the finding points to.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#tasks-1

extensions.tasks-readable:
  says: A task can be read from the moment that it is returned until its ttlMs is over.
  fix: Store the task before you answer, and keep it for as long as ttlMs says.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-creation

extensions.tasks-any-connection:
  says: A task can be read on another connection than the one that made it.
  fix: Find tasks by their id alone.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-creation
  transports: [http]

extensions.tasks-any-replica:
  says: Each instance can read a task, or else clients lose it wherever requests are not routed by task id.
  fix: Share the task store, or have the load balancer send each Mcp-Name to the instance that holds it.
  binds:
    2026-07-28..: ADVICE https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#streamable-http-routing-headers
  transports: [http]

extensions.tasks-kept-apart:
  says: Tasks that run at once share neither their results nor their cancellation.
  fix: Keep the arguments, outcome and cancellation signal of each task under its own id.
  binds:
    2026-07-28..: SHOULD basic#statelessness

extensions.tasks-final:
  says: A task that is completed, failed or cancelled keeps that status.
  fix: Ignore status changes once a task has ended.
  binds:
    2026-07-28..: ADVICE https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-status

extensions.tasks-ids:
  says: Each task has an id of its own that cannot be guessed.
  fix: Take each id from a secure random source.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#security-considerations

extensions.tasks-outcome:
  says: A tool error ends a task as completed, with its result, and only a JSON-RPC error ends it as failed.
  fix: Choose the status by whether the call gave a result or an error, whatever isError says.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-execution-errors

extensions.tasks-failure-message:
  says: A failed task says what went wrong.
  fix: Set statusMessage when a task fails.
  binds:
    2026-07-28..: SHOULD https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-execution-errors

extensions.tasks-update:
  says: Answers are acknowledged and taken, and inputRequests holds all that is still open.
  fix: Remove each answered key, keep the others, and go on when none is left.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-update-requests

extensions.tasks-input-keys:
  says: Within one task, a key of inputRequests stands for one request, once.
  fix: Give each new request a new key.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-update-requests

extensions.tasks-stray-answers:
  says: Answers under keys that are not open are ignored.
  fix: Acknowledge tasks/update, and pass over such keys.
  binds:
    2026-07-28..: SHOULD https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-update-requests

extensions.tasks-input-first:
  says: A call that asks for input and then makes a task finishes asking first, and the task uses the answers.
  fix: Return the task only from the round that has all the answers.
  binds:
    2026-07-28..: SHOULD https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-creation

extensions.tasks-cancel:
  says: tasks/cancel is acknowledged for a known task, whether it runs or has ended.
  fix: Answer with an empty result, even if there is nothing left to stop.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-cancellation

extensions.tasks-unknown-read:
  says: tasks/get refuses an unknown taskId with -32602.
  fix: Answer with error code -32602.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#protocol-errors

extensions.tasks-unknown-change:
  says: tasks/update and tasks/cancel refuse an unknown taskId with -32602.
  fix: Look the task up before you acknowledge.
  binds:
    2026-07-28..: SHOULD https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#protocol-errors

extensions.tasks-notifications:
  says: A stream that listens to a task carries its states, and neither progress nor logs.
  fix: Send only notifications/tasks there, for the ids that you acknowledged.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#task-status-notifications

extensions.tasks-headers:
  says: A task request whose Mcp-Name or Mcp-Method differs from its body is refused with -32020.
  fix: Compare Mcp-Name with params.taskId, as for the other named requests.
  binds:
    2026-07-28..: MUST basic/transports/streamable-http#server-validation
  transports: [http]

extensions.tasks-replaces-2025:
  says: The tasks capability, tasks/result, tasks/list and the task parameter of 2025-11-25 are gone.
  fix: Keep them to 2025-11-25. Later, refuse the methods with -32601 and ignore the parameter.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/modelcontextprotocol/blob/main/seps/2663-tasks-extension.md#backward-compatibility

extensions.tasks-not-in-2025:
  says: Declaring the extension enables nothing in 2025-11-25.
  fix: Use the extension only from 2026-07-28 on.
  binds:
    2025-11-25: MUST https://github.com/modelcontextprotocol/modelcontextprotocol/blob/main/seps/2663-tasks-extension.md#backward-compatibility
  transports: [http]

extensions.tasks-stray-members:
  says: A task has no members of 2025-11-25 or of other results, which the official suite refuses.
  fix: Remove the member.
  binds:
    2026-07-28..: ADVICE https://github.com/modelcontextprotocol/modelcontextprotocol/blob/main/seps/2663-tasks-extension.md#backward-compatibility

extensions.tasks-isolation:
  says: Each task request is authorized for that task.
  binds:
    2026-07-28..: MUST https://github.com/modelcontextprotocol/ext-tasks/blob/main/specification/2026-07-28/tasks.md#security-considerations
  transports: [http]
  unseen: It takes the credentials of two users, and the suite is given those of one.

extensions.apps-tool-metadata:
  says: A tool's _meta.ui names its view by a ui:// URI, and its visibility lists only model and app.
  fix: Correct resourceUri or visibility.
  binds:
    2025-06-18..: MUST https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#resource-discovery

extensions.apps-view-exists:
  says: The view that a tool names can be read.
  fix: Serve that URI from resources/read.
  binds:
    2025-06-18..: MUST https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#behavior

extensions.apps-view-content:
  says: A view is HTML, as text or a blob, of type text/html;profile=mcp-app.
  fix: Return the document with exactly that mimeType.
  binds:
    2025-06-18..: MUST https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#content-requirements

extensions.apps-view-metadata:
  says: A view's _meta.ui has lists of origins under csp, objects under permissions, and well-typed settings.
  fix: Correct the member that the finding points to.
  binds:
    2025-06-18..: MUST https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#ui-resource-format

extensions.apps-view-listed:
  says: A view that is listed has the type text/html;profile=mcp-app there too.
  fix: Set mimeType in resources/list.
  binds:
    2025-06-18..: SHOULD https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#ui-resource-format

extensions.apps-content:
  says: A tool that has a view returns content as well, even to a host that shows the view.
  fix: Describe the result in a content block.
  binds:
    2025-06-18..: MUST https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#server-behavior

extensions.apps-fallback:
  says: A tool that has a view gives text to a client without the extension.
  fix: Serve the call as usual, with a text block.
  binds:
    2025-06-18..: SHOULD https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#server-behavior
