tasks.declared:
  says: A server that makes tasks declares the tasks capability for that kind of request.
  fix: Add tasks.requests.tools.call to the capabilities in the result of initialize.
  binds:
    2025-11-25: MUST basic/utilities/tasks#capabilities

tasks.undeclared-ignored:
  says: >-
    Where tasks are not declared, a request with a task member is served as usual. The clause has a MUST, but only
    warns here: the same page tells clients not to send such a request, so no valid client is hurt.
  fix: Ignore params.task on such requests, or declare tasks.requests.tools.call.
  binds:
    2025-11-25: ADVICE basic/utilities/tasks#task-support-and-handling

tasks.client-capability:
  says: The server asks for a task only where the client declared support.
  fix: Check the client's tasks.requests before you add task to a request.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#capability-negotiation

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
  says: An accepted task request is answered with a task that is working, not with the operation's result.
  fix: Return a result with a task member, and run the work in the background.
  binds:
    2025-11-25: MUST basic/utilities/tasks#result-retrieval

tasks.create-promptly:
  says: The task is returned without waiting for its work.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#result-retrieval
  unseen: No time is set. A task that has ended when it is returned breaks tasks.create.

tasks.shapes:
  says: A task has a string id, a status, both timestamps in ISO 8601, and its ttl or null.
  fix: Correct the member that the finding points to.
  binds:
    2025-11-25: MUST basic/utilities/tasks#ttl-and-resource-management

tasks.readable:
  says: A task that was not cancelled can be read until its ttl is over.
  fix: Store the task before you answer, and keep it for as long as ttl says.
  binds:
    2025-11-25: MUST basic/utilities/tasks#ttl-and-resource-management

tasks.ids:
  says: Each task has an id of its own, which cannot be guessed unless it is bound to a user.
  fix: Take each id from a secure random source.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-isolation-and-access-control

tasks.final:
  says: A task that is completed, failed or cancelled keeps that status.
  fix: Ignore status changes once a task has ended.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-status-lifecycle

tasks.get-without-stream:
  says: tasks/get is answered as plain JSON where that is possible.
  fix: Answer tasks/get with application/json, as you do other requests.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#input-required-status
  transports: [http]

tasks.input-required:
  says: A task has the status input_required while it waits for the client, and leaves it afterwards.
  fix: Set input_required when you ask, and working when the answer comes.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#input-required-status

tasks.result:
  says: tasks/result waits until the task has ended, and gives what the plain request would have given.
  fix: Hold the response until then, and return the stored outcome unchanged.
  binds:
    2025-11-25: MUST basic/utilities/tasks#result-retrieval

tasks.kept-apart:
  says: Tasks that run at once share neither their results nor their cancellation.
  fix: Keep the arguments, outcome and cancellation signal of each task under its own id.
  binds:
    # A result that shows another task's arguments suggests a breach of the MUST above, but does not prove one.
    2025-11-25: ADVICE basic/utilities/tasks#result-retrieval

tasks.related-task:
  says: The reply to tasks/result, and the requests and progress sent on a task's behalf, name the task in _meta.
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
  says: A task's progress stops when the task ends.
  fix: Keep the token with the task, and drop it on a final status.
  binds:
    2025-11-25: MUST basic/utilities/progress#behavior-requirements

tasks.list:
  says: Where tasks/list is declared, each task that can be fetched is on some page of it.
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
  says: Where tasks/cancel is declared, a task is cancelled by the time that it is answered.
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
  binds:
    2025-11-25: MUST basic/utilities/cancellation#behavior-requirements
  unseen: The suite's client runs no tasks, and a client cannot make a server cancel one.

tasks.failure-message:
  says: A failed task says what went wrong.
  fix: Set statusMessage when a task fails.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#task-execution-errors

tasks.isolation:
  says: Under authorization, one user can neither list, read nor cancel another's tasks.
  binds:
    2025-11-25: MUST basic/utilities/tasks#task-isolation-and-access-control
  transports: [http, sse]
  unseen: It takes the credentials of two users, and the suite is given those of one.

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
