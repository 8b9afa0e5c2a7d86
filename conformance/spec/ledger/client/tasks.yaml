client.tasks.negotiated:
  says: A tool is called as a task only where the server and the tool allow that.
  fix: Look at capabilities.tasks and at the tool's execution.taskSupport.
  binds:
    2025-11-25: MUST basic/utilities/tasks#tool-level-negotiation

client.tasks.polling:
  says: A requestor polls at pollInterval until the task ends, relies on no notification, and cancels with tasks/cancel.
  unseen: No task that a client can be given uses tasks.
  binds:
    2025-11-25: MUST basic/utilities/tasks#getting-tasks
    2026-07-28..: MUST https://github.com/modelcontextprotocol/modelcontextprotocol/blob/main/seps/2663-tasks-extension.md

client.tasks.receiver:
  says: A client that runs sampling or elicitation as tasks keeps all the rules for a receiver of tasks.
  unseen: The mock sends no request as a task.
  binds:
    2025-11-25: MUST basic/utilities/tasks#behavior-requirements
