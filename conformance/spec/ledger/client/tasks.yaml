client.tasks.negotiated:
  says: A tool is called as a task only where the server and the tool allow that.
  fix: Look at capabilities.tasks and at the tool's execution.taskSupport.
  binds:
    2025-11-25: MUST basic/utilities/tasks#tool-level-negotiation

client.tasks.polling:
  says: A requestor follows a task by its id until it ends, and relies on no notification.
  fix: Send tasks/get until the status is final. In 2025-11-25, get the result with tasks/result.
  binds:
    2025-11-25: SHOULD basic/utilities/tasks#getting-tasks
    2026-07-28..: SHOULD https://github.com/modelcontextprotocol/modelcontextprotocol/blob/main/seps/2663-tasks-extension.md

client.tasks.pacing:
  says: A requestor keeps to the polling interval, and cancels a task with tasks/cancel.
  unseen: The mock's tasks end at once, and nothing tells a client to cancel one.
  binds:
    2025-11-25: MUST basic/utilities/tasks#getting-tasks
    2026-07-28..: MUST https://github.com/modelcontextprotocol/modelcontextprotocol/blob/main/seps/2663-tasks-extension.md

client.tasks.receiver:
  says: A client that runs sampling or elicitation as tasks keeps all the rules for a receiver of tasks.
  unseen: The mock sends no request as a task.
  binds:
    2025-11-25: MUST basic/utilities/tasks#behavior-requirements
