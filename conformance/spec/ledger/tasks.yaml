tasks.capability:
  says: A server that runs requests as tasks declares which ones under the tasks capability.
  fix: Declare tasks.requests.tools.call.
  binds:
    2025-11-25: MUST basic/utilities/tasks#capabilities

tasks.declared-methods:
  says: tasks/list and tasks/cancel work when they are declared.
  fix: Implement them, or remove tasks.list and tasks.cancel from the capabilities.
  binds:
    2025-11-25: MUST basic/utilities/tasks#server-capabilities

tasks.client-capability:
  says: The server asks for a task only where the client declared support.
  fix: Check the client's tasks.requests before you add task to a request.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#capability-negotiation

tasks.undeclared-ignored:
  says: Where tasks are not declared, a request with a task member is served as usual.
  fix: Ignore params.task on such requests.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-support-and-handling

tasks.forbidden-tool:
  says: A tool that does not support tasks refuses a task call with -32601.
  fix: Answer with error code -32601 when taskSupport is absent or forbidden.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#tool-level-negotiation

tasks.required-tool:
  says: A tool that requires a task refuses a plain call with -32601.
  fix: Answer with error code -32601 when taskSupport is required and params.task is absent.
  binds:
    2025-11-25: MUST basic/utilities/tasks#tool-level-negotiation

tasks.create:
  says: An accepted task request is answered with the task, not with the operation's result.
  fix: Return a result with a task member.
  binds:
    2025-11-25: MUST basic/utilities/tasks#result-retrieval

tasks.create-promptly:
  says: The task is returned without waiting for its work.
  fix: Answer first, and run the work in the background.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#result-retrieval

tasks.id-unique:
  says: Each task has a string id of its own, chosen by the server.
  fix: Generate a fresh id for each task.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-id-requirements

tasks.id-secure:
  says: Without an authorization context, task ids cannot be guessed.
  fix: Generate ids from a secure random source.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-isolation-and-access-control

tasks.starts-working:
  says: A new task has the status working.
  fix: Create each task as working.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-status-lifecycle

tasks.transitions:
  says: A task that is completed, failed or cancelled keeps that status.
  fix: Ignore status changes once a task has ended.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-status-lifecycle

tasks.get:
  says: tasks/get returns the task's state, with its actual ttl or null.
  fix: Return taskId, status, both timestamps and ttl.
  binds:
    2025-11-25: MUST basic/utilities/tasks#ttl-and-resource-management

tasks.timestamps:
  says: A task has createdAt and lastUpdatedAt in ISO 8601.
  fix: Include both wherever a task is returned.
  binds:
    2025-11-25: MUST basic/utilities/tasks#ttl-and-resource-management

tasks.get-without-stream:
  says: tasks/get is answered as plain JSON where that is possible.
  fix: Do not open an event stream for a poll.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#input-required-status
  transports: [http]

tasks.input-required:
  says: A task has the status input_required while it waits for the client, and leaves it afterwards.
  fix: Set input_required when you ask, and working when the answer comes.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#input-required-status

tasks.result:
  says: tasks/result gives the result or error that the plain request would have given.
  fix: Store the outcome, and return it unchanged.
  binds:
    2025-11-25: MUST basic/utilities/tasks#result-retrieval

tasks.result-blocks:
  says: tasks/result is not answered until the task has ended.
  fix: Hold the response while the task is working or needs input.
  binds:
    2025-11-25: MUST basic/utilities/tasks#result-retrieval

tasks.related-task:
  says: The reply to tasks/result, and messages sent on a task's behalf, name the task in _meta.
  fix: Set io.modelcontextprotocol/related-task to an object with the taskId.
  binds:
    2025-11-25: MUST basic/utilities/tasks#related-task-metadata

tasks.related-task-omitted:
  says: Status notifications and replies to tasks/get, tasks/list and tasks/cancel omit the related-task key.
  fix: Leave the key out where the message already has taskId.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#associating-task-related-messages

tasks.id-from-params:
  says: The taskId param decides which task is meant, whatever _meta says.
  fix: Ignore related-task metadata on tasks/get, tasks/result and tasks/cancel.
  binds:
    2025-11-25: MUST basic/utilities/tasks#associating-task-related-messages

tasks.progress:
  says: A task's progress uses its first request's token, and stops when the task ends.
  fix: Keep the token with the task, and drop it on a final status.
  binds:
    2025-11-25: MUST basic/utilities/progress#behavior-requirements

tasks.list-complete:
  says: Each task that can be fetched is on some page of tasks/list.
  fix: List all of the caller's tasks, with nextCursor while more remain.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-listing

tasks.list-paginated:
  says: Long task lists are split into pages.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#task-listing
  unseen: No page size is set.

tasks.invalid-cursor:
  says: An unknown cursor for tasks/list is refused with -32602.
  fix: Answer it with error code -32602.
  binds:
    2025-11-25: MUST basic/utilities/tasks#protocol-errors

tasks.unknown-task:
  says: An unknown taskId is refused with -32602.
  fix: Use error code -32602 in tasks/get, tasks/result and tasks/cancel.
  binds:
    2025-11-25: MUST basic/utilities/tasks#protocol-errors

tasks.cancel:
  says: A task is cancelled by the time tasks/cancel is answered, and stays so.
  fix: Set the status to cancelled first, and discard any later outcome.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-cancellation

tasks.cancel-ended:
  says: Cancelling a task that has ended is refused with -32602.
  fix: Answer with error code -32602 when the status is final.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-cancellation

tasks.cancel-by-request:
  says: The server cancels a client's task with tasks/cancel, not with a notification.
  fix: Send tasks/cancel with the taskId.
  binds:
    2025-11-25: MUST basic/utilities/cancellation#behavior-requirements

tasks.failed-status:
  says: A task whose request ends in an error, or in isError, has the status failed.
  fix: Mark the task failed in both cases.
  binds:
    2025-11-25: ADVICE basic/utilities/tasks#task-execution-errors

tasks.failure-message:
  says: A failed task and a refused task request say what went wrong.
  fix: Set statusMessage on failed tasks, and give errors a telling message.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#task-execution-errors

tasks.isolation:
  says: Under authorization, one user can neither list, read nor cancel another's tasks.
  fix: Store the owner with each task, and check it on every task request.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-isolation-and-access-control
  transports: [http, sse]

tasks.list-needs-identity:
  says: A server that cannot tell callers apart does not offer tasks/list.
  fix: Remove tasks.list, or list only the caller's own tasks.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#task-isolation-and-access-control
  transports: [http, sse]

tasks.internal-error:
  says: A failure inside the server during a task request has code -32603.
  binds:
    2025-11-25: MUST basic/utilities/tasks#protocol-errors
  unseen: A client can neither cause an internal failure at will nor tell one from another refusal.

tasks.housekeeping:
  says: Tasks are limited in number, rate and lifetime, and are stopped, cleaned up, logged and documented.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#resource-management
  unseen: No limit is set, and logs and documents are outside the protocol.
